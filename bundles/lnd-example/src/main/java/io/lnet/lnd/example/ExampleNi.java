package io.lnet.lnd.example;

import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.api.lnd.tunables.TunableValues;
import java.net.InetSocketAddress;
import java.util.Map;

/** Listens at the NI's address, and passes each connection to the loop that owns its peer. */
final class ExampleNi implements NiDriver {
    private static final TunableTable TUNABLES = TunableTable.of(ExampleNi.class, NetType.GIP);
    private static final HandoverKey<Listener> LISTENER = new HandoverKey<>("listener", Listener.class);

    private final LndHost host;
    private final LocalNi ni;
    private final TunableValues tunables;
    private final ExampleLane[] lanes;
    private final Listener listener;

    ExampleNi(LndHost host, LocalNi ni) throws NiUnavailableException {
        this.host = host;
        this.ni = ni;
        this.tunables = TUNABLES.valuesOf(ni.config());
        this.lanes = newLanes(host, ni, tunables);
        InetSocketAddress address = new InetSocketAddress(ni.nid().ipAddress(), tunables.integer("port"));
        try {
            int backlog = host.global().get(GlobalKey.ACCEPT_BACKLOG);
            this.listener = host.platform().sockets().listen(host.platform().control(), address, backlog, this::accept);
        } catch (ErrnoException e) {
            throw NiUnavailableException.hostNotReady("cannot listen on " + IpText.of(address) + ": " + e.getMessage());
        }
    }

    ExampleNi(LndHost host, LocalNi ni, Handover saved) {
        this.host = host;
        this.ni = ni;
        this.tunables = TUNABLES.valuesOf(ni.config());
        this.lanes = newLanes(host, ni, tunables);
        this.listener = ExampleLane.FORMAT.read(0, saved).get(LISTENER);
    }

    private static ExampleLane[] newLanes(LndHost host, LocalNi ni, TunableValues tunables) {
        return host.platform().loops().stream()
                .map(loop -> new ExampleLane(host.platform(), ni.laneHost(loop.index()), ni.nid(), tunables))
                .toArray(ExampleLane[]::new);
    }

    private void accept(StreamSocket socket) {
        Nid peer = Nid.parse(socket.remoteAddress().getAddress().getHostAddress() + "@"
                + ni.nid().net());
        EventLoop loop = host.loopOf(peer);
        loop.execute(() -> lanes[loop.index()].accept(peer, socket));
    }

    @Override
    public Lane lane(int loopIndex) {
        return lanes[loopIndex];
    }

    @Override
    public Map<String, String> tunables() {
        return tunables.inForce();
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of();
    }

    @Override
    public void stopListening() {
        listener.close();
    }

    @Override
    public void close() {}

    @Override
    public Handover suspend() {
        listener.pause();
        return ExampleLane.FORMAT.write(0, fields -> fields.fixed(LISTENER, listener));
    }

    @Override
    public Lane inherit(int loopIndex, Handover saved) {
        lanes[loopIndex].declare(
                ExampleLane.FORMAT.read(ni.laneHost(loopIndex).loop().nowNs(), saved));
        return lanes[loopIndex];
    }

    @Override
    public void commit() {
        listener.acceptor(this::accept);
    }
}
