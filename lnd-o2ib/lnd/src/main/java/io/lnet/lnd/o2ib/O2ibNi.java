package io.lnet.lnd.o2ib;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A started NI. Its fields do not change, so its lanes read them freely. */
final class O2ibNi implements NiDriver {
    final LocalNi local;
    final Nid nid;
    final Tunables tunables;
    final Adapter adapter;

    /** The incarnation by which peers notice a restart: the start time in microseconds. */
    final long stamp;

    private final List<O2ibLane> lanes = new ArrayList<>();
    private boolean fatal;

    private O2ibNi(LndHost host, LocalNi local, Tunables tunables, Adapter adapter) {
        this.local = local;
        this.tunables = tunables;
        this.adapter = adapter;
        nid = local.nid();
        stamp = TimeUnit.NANOSECONDS.toMicros(host.platform().wallClockNs());
    }

    static O2ibNi start(LndHost host, LocalNi local, Tunables tunables, Adapter adapter) throws NiUnavailableException {
        O2ibNi ni = new O2ibNi(host, local, tunables, adapter);
        adapter.add(ni);
        try {
            for (EventLoop loop : host.platform().loops()) {
                ni.lanes.add(O2ibLane.open(ni, loop, host.platform().memory()));
            }
            return ni;
        } catch (IOException e) {
            ni.stopListening();
            ni.abandonFrom(0, host.platform());
            throw NiUnavailableException.hostNotReady("cannot make queues on "
                    + adapter.device.attributes().name() + " (" + e.getMessage()
                    + "); check the limits on locked memory and open files");
        }
    }

    /** Undoes a failed start. Each loop has a turn, since it alone may destroy what was made for it. */
    private void abandonFrom(int index, Platform platform) {
        if (index < lanes.size()) {
            O2ibLane lane = lanes.get(index);
            lane.loop.execute(() -> lane.close(() -> abandonFrom(index + 1, platform)));
        } else {
            platform.loops().get(index).execute(() -> platform.control().execute(this::close));
        }
    }

    @Override
    public O2ibLane lane(int loopIndex) {
        return lanes.get(loopIndex);
    }

    @Override
    public Map<String, String> tunables() {
        return tunables.inForce();
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> sums = new LinkedHashMap<>();
        adapter.counters.addTo(sums);
        lanes.forEach(lane -> lane.counters.addTo(sums));
        return sums;
    }

    @Override
    public void stopListening() {
        adapter.stopListening(this);
    }

    @Override
    public void close() {
        adapter.release();
    }

    void setFatal(boolean value) {
        if (fatal != value) {
            fatal = value;
            local.setFatal(value);
        }
    }

    boolean sharesNetWith(long otherNid) {
        return Nid.netOf(otherNid) == Nid.netOf(nid.value());
    }

    Reject reject(Reject.Reason reason) {
        return new Reject(Frame.VERSION, reason, stamp, Limits.of(tunables.peerCredits(), Frame.MAX_FRAGMENTS));
    }

    /** Whether any other peer was heard within the last timeout. */
    boolean worksWithOtherThan(Nid peer, long nowNs) {
        return lanes.stream().anyMatch(lane -> lane.heard.fromOtherThan(peer.value(), nowNs - tunables.timeoutNs()));
    }
}
