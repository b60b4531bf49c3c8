package io.lnet.lnd.tcp.connect;

import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.support.LimitedLog;
import io.lnet.lnd.tcp.wire.HandshakeIo;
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
public final class Acceptor implements Consumer<StreamSocket>, InboundHandshake.Owner, HandedOver {
    private static final HandoverKey<Listener> LISTENER = new HandoverKey<>("listener", Listener.class);
    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);

    private final LndHost host;
    private final EventLoop loop;
    private final Map<Nid, AcceptingNi> nis = new HashMap<>();
    private final SequencedSet<InboundHandshake> handshakes = new LinkedHashSet<>();
    private final LimitedLog log;
    private final Listener listener;
    private final HandshakeIo io;
    private long rejected;
    private long overLimit;

    public Acceptor(LndHost host, InetSocketAddress address) throws ErrnoException {
        this.host = host;
        this.loop = host.platform().control();
        int backlog = host.global().get(GlobalKey.ACCEPT_BACKLOG);
        this.listener = host.platform().sockets().listen(loop, address, backlog, this);
        this.io = new HandshakeIo(host.platform().memory());
        this.log = new LimitedLog(LOG, loop, IpText.of(listener.address()));
    }

    public Acceptor(LndHost host, HandoverFields saved) {
        this.host = host;
        this.loop = host.platform().control();
        this.listener = saved.get(LISTENER);
        this.io = new HandshakeIo(host.platform().memory(), saved);
        this.log = new LimitedLog(LOG, loop, IpText.of(listener.address()));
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
        newHandshake(socket).start();
    }

    private InboundHandshake newHandshake(StreamSocket socket) {
        handshakes.add(new InboundHandshake(this, loop, io, socket));
        return handshakes.getLast();
    }

    @Override
    public long timeoutNs() {
        return TimeUnit.SECONDS.toNanos(host.global().get(GlobalKey.ACCEPT_TIMEOUT));
    }

    @Override
    public void reject(StreamSocket socket, String cause) {
        rejected++;
        log.warn("refused a connection from {}: {}", IpText.of(socket.remoteAddress()), cause);
        socket.close();
    }

    @Override
    public void reportWrongNet(StreamSocket socket, Nid named) {
        host.reportWrongNet(socket.remoteAddress().getAddress(), named);
    }

    @Override
    public void ended(InboundHandshake handshake) {
        handshakes.remove(handshake);
    }

    @Override
    public @Nullable AcceptingNi ni(Nid nid) {
        return nis.get(nid);
    }

    void add(AcceptingNi ni) {
        nis.put(ni.nid(), ni);
    }

    void remove(AcceptingNi ni) {
        nis.remove(ni.nid(), ni);
        handshakes.stream()
                .filter(handshake -> handshake.asksFor(ni.nid()))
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

    InetSocketAddress address() {
        return listener.address();
    }

    public void addCountersTo(Map<String, Long> sums) {
        sums.merge("handshakes_rejected", rejected, Long::sum);
        sums.merge("handshakes_over_limit", overLimit, Long::sum);
    }

    void detach() {
        listener.pause();
        handshakes.forEach(InboundHandshake::detach);
    }

    void attach() {
        listener.acceptor(this);
        handshakes.forEach(InboundHandshake::attach);
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(LISTENER, listener);
        io.declare(fields);
        rejected = fields.value("rejected", rejected);
        overLimit = fields.value("overLimit", overLimit);
        fields.parts("handshakes", handshakes, saved -> newHandshake(saved.get(InboundHandshake.SOCKET)));
    }
}
