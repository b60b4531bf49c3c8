package io.lnet.lnd.tcp;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import java.util.LinkedHashMap;
import java.util.Map;

/** A started tcp NI. */
final class TcpNi implements NiDriver {
    private final TcpDriver driver;
    private final LndHost host;
    private final Nid nid;
    private final LocalNi ni;
    private final long incarnation;
    private final Acceptor acceptor;
    /** By loop. Each loop fills in its own when it inherits. */
    private final TcpLane[] lanes;

    private Tunables tunables;

    TcpNi(TcpDriver driver, LndHost host, LocalNi ni, Tunables tunables, long incarnation, Acceptor acceptor) {
        this.driver = driver;
        this.host = host;
        this.nid = ni.nid();
        this.tunables = tunables;
        this.incarnation = incarnation;
        this.acceptor = acceptor;
        this.ni = ni;
        this.lanes = new TcpLane[host.platform().loops().size()];
    }

    void openLanes() {
        Memory memory = host.platform().memory();
        for (int index = 0; index < lanes.length; index++) {
            newLane(index, new HandshakeIo(memory), memory.allocate(Sender.SCRATCH_BYTES));
        }
    }

    TcpLane newLane(int index, HandshakeIo io, Slab headerScratch) {
        lanes[index] = new TcpLane(host, ni.laneHost(index), nid, incarnation, tunables, io, headerScratch);
        return lanes[index];
    }

    @Override
    public Lane inherit(int loopIndex, Handover lane) {
        return LaneFormat.inherit(this, host.platform().memory(), loopIndex, lane);
    }

    @Override
    public Handover suspend() {
        return Handover.ofVersion(DriverFormat.VERSION).put("incarnation", incarnation);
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
                lane.loop.execute(() -> lane.retune(next));
            }
        };
    }

    Nid nid() {
        return nid;
    }

    long incarnation() {
        return incarnation;
    }

    /** Moves a detached socket to the loop of the peer that its HELLO names, which answers it. */
    void handToLane(StreamSocket socket, Hello hello) {
        EventLoop loop = host.loopOf(hello.source());
        TcpLane lane = lanes[loop.index()];
        loop.execute(() -> lane.accept(socket, hello, this));
    }

    /** Any loop may call. Loops that ask at the same moment may each let one more in. */
    boolean isFull() {
        long open = 0;
        for (TcpLane lane : lanes) {
            open += lane.counted(Counter.CONNECTIONS);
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
        for (Counter counter : Counter.values()) {
            long sum = 0;
            for (TcpLane lane : lanes) {
                sum += lane.counted(counter);
            }
            sums.put(counter.key(), sum);
        }
        sums.put("handshakes_rejected", acceptor.rejected);
        sums.put("handshakes_over_limit", acceptor.overLimit);
        return sums;
    }

    @Override
    public void stopListening() {
        driver.stopListening(this, acceptor);
    }

    @Override
    public void close() {
        for (TcpLane lane : lanes) {
            if (lane.isLive()) {
                lane.loop.execute(() -> lane.close(() -> {}));
            }
        }
    }
}
