package io.lnet.lnd.tcp;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.lnd.tcp.connect.AcceptingNi;
import io.lnet.lnd.tcp.connect.Acceptor;
import io.lnet.lnd.tcp.connect.Acceptors;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.state.Tunables;
import io.lnet.lnd.tcp.transfer.Workspace;
import io.lnet.lnd.tcp.wire.Hello;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A started tcp NI. */
final class TcpNi implements NiDriver, AcceptingNi {
    static final HandoverKey<Long> INCARNATION = new HandoverKey<>("incarnation", Long.class);

    private final Acceptors acceptors;
    private final LndHost host;
    private final Nid nid;
    private final LocalNi ni;
    private final long incarnation;

    /** By loop. Each loop fills in its own when it inherits. */
    private final TcpLane[] lanes;

    private Tunables tunables;
    private List<Acceptor> listeners = List.of();

    TcpNi(Acceptors acceptors, LndHost host, LocalNi ni, Tunables tunables, long incarnation) {
        this.acceptors = acceptors;
        this.host = host;
        this.nid = ni.nid();
        this.tunables = tunables;
        this.incarnation = incarnation;

        this.ni = ni;
        this.lanes = new TcpLane[host.platform().loops().size()];
    }

    TcpNi listen() {
        listeners = acceptors.serve(this);
        return this;
    }

    void openLanes() {

        for (int index = 0; index < lanes.length; index++) {
            newLane(index, new Workspace(host.platform().memory()));
        }
    }

    private TcpLane newLane(int index, Workspace workspace) {
        lanes[index] = new TcpLane(new LaneContext(host, ni.laneHost(index), nid, incarnation, tunables), workspace);
        return lanes[index];
    }

    @Override
    public Lane inherit(int loopIndex, Handover handover) {
        HandoverFields saved = TcpLane.FORMAT.read(ni.laneHost(loopIndex).loop().nowNs(), handover);
        TcpLane lane = newLane(loopIndex, new Workspace(host.platform().memory(), saved));
        lane.declare(saved);
        return lane;
    }

    @Override
    public Handover suspend() {
        return TcpLane.FORMAT.write(
                host.platform().control().nowNs(), fields -> fields.fixed(INCARNATION, incarnation));
    }

    @Override
    public void commit() {
        // The listener is the driver's, and the connections are the lanes'.
    }

    @Override
    public Runnable prepareRetune(NiConfig changed) {
        Tunables next = Tunables.read(changed, ni.device());
        return () -> {
            tunables = next;
            for (TcpLane lane : lanes) {
                lane.loop().execute(() -> lane.retune(next));
            }
        };
    }

    @Override
    public Nid nid() {
        return nid;
    }

    @Override
    public long incarnation() {
        return incarnation;
    }

    @Override
    public void handToLane(StreamSocket socket, Hello hello) {
        EventLoop loop = host.loopOf(hello.source());
        TcpLane lane = lanes[loop.index()];
        loop.execute(() -> lane.accept(socket, hello, isFull()));
    }

    /** Any loop may call. Loops that ask at the same moment may each let one more in. */
    private boolean isFull() {
        long open = 0;
        for (TcpLane lane : lanes) {
            open += lane.counters().get(Counter.CONNECTIONS);
        }
        return open >= host.global().get(GlobalKey.MAX_CONNECTIONS);
    }

    @Override
    public Lane lane(int loopIndex) {
        return lanes[loopIndex];
    }

    @Override
    public Map<String, String> tunables() {
        return tunables.shown(host.global());
    }

    @Override
    public Map<String, String> tunablesWith(NiConfig changed) {
        return Tunables.read(changed, ni.device()).shown(host.global());
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> sums = new LinkedHashMap<>();
        for (TcpLane lane : lanes) {
            lane.counters().addTo(sums);
        }
        listeners.forEach(acceptor -> acceptor.addCountersTo(sums));
        return sums;
    }

    @Override
    public void stopListening() {
        acceptors.stopListening(this);
    }

    @Override
    public void close() {
        for (TcpLane lane : lanes) {
            if (lane.isLive()) {
                lane.loop().execute(() -> lane.close(() -> {}));
            }
        }
    }
}
