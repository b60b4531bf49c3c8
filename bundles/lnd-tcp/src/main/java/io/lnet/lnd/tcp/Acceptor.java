package io.lnet.lnd.tcp;

import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.LogLimiter;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.LndHost;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listener at one address, shared by the NIs there, with its handshakes that have not yet named their peer. */
final class Acceptor implements Consumer<StreamSocket> {
    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);

    private final LndHost host;
    final EventLoop loop;
    private final Map<Nid, TcpNi> nis = new HashMap<>();
    final SequencedSet<InboundHandshake> handshakes = new LinkedHashSet<>();
    private final LogLimiter limiter = new LogLimiter();
    final Listener listener;
    final HandshakeIo io;
    long rejected;
    long overLimit;

    Acceptor(LndHost host, InetSocketAddress address) throws ErrnoException {
        this.host = host;
        this.loop = host.platform().control();
        int backlog = host.global().get(GlobalKey.ACCEPT_BACKLOG);
        this.listener = host.platform().sockets().listen(loop, address, backlog, this);
        this.io = new HandshakeIo(host.platform().memory());
    }

    Acceptor(LndHost host, Listener listener, HandshakeIo io) {
        this.host = host;
        this.loop = host.platform().control();
        this.listener = listener;
        this.io = io;
    }

    @Override
    public void accept(StreamSocket socket) {
        if (socket.remoteAddress().getPort() > SourcePorts.HIGHEST_PRIVILEGED
                && !host.global().isOn(GlobalKey.TRUST_HIGH_PORTS)) {
            reject(socket, "its source port is not privileged; set trust_high_ports to accept such peers");
            return;
        }
        // The oldest makes way, so that silent connections cannot keep real ones out.
        int limit = host.global().get(GlobalKey.MAX_HANDSHAKES);
        while (handshakes.size() >= limit) {
            overLimit++;
            handshakes.getFirst().reject("it is the oldest of " + limit + " unfinished handshakes (max_handshakes)");
        }
        InboundHandshake handshake = new InboundHandshake(this, loop, io, socket);
        handshakes.add(handshake);
        handshake.start();
    }

    long timeoutNs() {
        return TimeUnit.SECONDS.toNanos(host.global().get(GlobalKey.ACCEPT_TIMEOUT));
    }

    void reject(StreamSocket socket, String cause) {
        rejected++;
        if (limiter.allows(loop.nowNs())) {
            LOG.warn(
                    "Refused a connection from {} to {}: {}{}",
                    IpText.of(socket.remoteAddress()),
                    IpText.of(listener.address()),
                    cause,
                    limiter.suppressedNote());
        }
        socket.close();
    }

    void ended(InboundHandshake handshake) {
        handshakes.remove(handshake);
    }

    @Nullable
    TcpNi ni(Nid nid) {
        return nis.get(nid);
    }

    void add(TcpNi ni) {
        nis.put(ni.nid(), ni);
    }

    void remove(TcpNi ni) {
        nis.remove(ni.nid(), ni);
        handshakes.stream()
                .filter(handshake -> ni.nid().equals(handshake.target))
                .toList()
                .forEach(InboundHandshake::abandon);
    }

    boolean isUnused() {
        return nis.isEmpty();
    }

    void close() {
        listener.close();
        List.copyOf(handshakes).forEach(InboundHandshake::abandon);
        io.free();
    }
}
