package io.lnet.lnd.tcp;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A started tcp NI. */
final class TcpNi implements NiDriver {
    private final TcpDriver driver;
    private final LndHost host;
    private final Nid nid;
    private final Tunables tunables;
    private final long incarnation;
    private final Acceptor acceptor;
    private final List<TcpLane> lanes = new ArrayList<>();

    TcpNi(TcpDriver driver, LndHost host, LocalNi ni, Tunables tunables, long incarnation, Acceptor acceptor) {
        this.driver = driver;
        this.host = host;
        this.nid = ni.nid();
        this.tunables = tunables;
        this.incarnation = incarnation;
        this.acceptor = acceptor;
        for (EventLoop loop : host.platform().loops()) {
            lanes.add(new TcpLane(host, ni.laneHost(loop.index()), nid, incarnation, tunables));
        }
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
        TcpLane lane = lanes.get(loop.index());
        loop.execute(() -> lane.accept(socket, hello));
    }

    @Override
    public Lane lane(int loopIndex) {
        return lanes.get(loopIndex);
    }

    @Override
    public Map<String, String> tunables() {
        return tunables.shown();
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> sums = new LinkedHashMap<>();
        for (Counter counter : Counter.values()) {
            sums.put(
                    counter.key(),
                    lanes.stream().mapToLong(lane -> lane.counted(counter)).sum());
        }
        sums.put("handshakes_rejected", acceptor.rejected());
        return sums;
    }

    @Override
    public void stopListening() {
        driver.stopListening(this, acceptor);
    }

    @Override
    public void close() {
        lanes.forEach(TcpLane::freeMemory);
    }
}
