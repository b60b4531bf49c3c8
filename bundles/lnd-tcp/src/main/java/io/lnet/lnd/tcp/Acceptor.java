package io.lnet.lnd.tcp;

import io.lnet.api.ErrnoException;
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
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listener at one address, shared by the NIs there, with its handshakes that have not yet named their peer. */
final class Acceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);

    private final LndHost host;
    private final EventLoop loop;
    private final Map<Nid, TcpNi> nis = new HashMap<>();
    private final Set<InboundHandshake> handshakes = new LinkedHashSet<>();
    private final LogLimiter limiter = new LogLimiter();
    private final Listener listener;
    private final HandshakeIo io;
    private long rejected;

    Acceptor(LndHost host, InetSocketAddress address) throws ErrnoException {
        this.host = host;
        this.loop = host.platform().control();
        int backlog = host.global().get(GlobalKey.ACCEPT_BACKLOG);
        this.listener = host.platform().sockets().listen(loop, address, backlog, this::accepted);
        this.io = new HandshakeIo(host.platform().memory());
    }

    private void accepted(StreamSocket socket) {
        if (socket.remoteAddress().getPort() > SourcePorts.HIGHEST_PRIVILEGED
                && !host.global().isOn(GlobalKey.TRUST_HIGH_PORTS)) {
            reject(socket, "its source port is not privileged; set trust_high_ports to accept such peers");
            return;
        }
        long timeoutNs = TimeUnit.SECONDS.toNanos(host.global().get(GlobalKey.ACCEPT_TIMEOUT));
        InboundHandshake handshake = new InboundHandshake(this, loop, io, socket, timeoutNs);
        handshakes.add(handshake);
        handshake.start();
    }

    void reject(StreamSocket socket, String cause) {
        rejected++;
        if (limiter.allows(loop.nowNs())) {
            LOG.warn(
                    "Refused a connection from {} to {}: {}{}",
                    text(socket.remoteAddress()),
                    text(listener.address()),
                    cause,
                    limiter.suppressedNote());
        }
        socket.close();
    }

    private static String text(InetSocketAddress address) {
        return address.getAddress().getHostAddress() + ":" + address.getPort();
    }

    long rejected() {
        return rejected;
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
        handshakes.stream().filter(handshake -> handshake.isFor(ni)).toList().forEach(InboundHandshake::abandon);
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
