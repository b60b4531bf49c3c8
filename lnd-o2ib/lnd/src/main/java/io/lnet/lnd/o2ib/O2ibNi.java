package io.lnet.lnd.o2ib;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lane;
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

/** A started NI. Its lanes read its final fields freely, and have their own copy of the tunables. */
final class O2ibNi implements NiDriver {
    final LocalNi local;
    final Nid nid;
    final Adapter adapter;

    /** The incarnation by which peers notice a restart: the start time in microseconds. */
    final long stamp;

    final List<O2ibLane> lanes;
    Tunables tunables;
    boolean fatal;
    private boolean closed;

    O2ibNi(LocalNi local, Tunables tunables, Adapter adapter, long stamp, List<O2ibLane> lanes) {
        this.local = local;
        this.tunables = tunables;
        this.adapter = adapter;
        nid = local.nid();
        this.stamp = stamp;
        this.lanes = lanes;
    }

    static O2ibNi start(LndHost host, LocalNi local, Tunables tunables, Adapter adapter) throws NiUnavailableException {
        long stamp = TimeUnit.NANOSECONDS.toMicros(host.platform().wallClockNs());
        O2ibNi ni = new O2ibNi(local, tunables, adapter, stamp, new ArrayList<>());
        adapter.add(ni);
        try {
            for (EventLoop loop : host.platform().loops()) {
                ni.lanes.add(O2ibLane.open(ni, loop, host.platform().memory()));
            }
            return ni;
        } catch (IOException e) {
            ni.close();
            throw NiUnavailableException.hostNotReady("cannot make queues on "
                    + adapter.device.attributes().name() + " (" + e.getMessage()
                    + "); check the limits on locked memory and open files");
        } catch (RuntimeException | Error bug) {
            ni.close();
            throw bug;
        }
    }

    @Override
    public O2ibLane lane(int loopIndex) {
        return lanes.get(loopIndex);
    }

    @Override
    public Lane inherit(int loopIndex, Handover saved) {
        O2ibLane lane = LaneFormat.inherit(this, saved);
        lanes.set(loopIndex, lane);
        return lane;
    }

    @Override
    public Handover suspend() {
        return DriverFormat.write(this);
    }

    @Override
    public void commit() {
        // The listener is the driver's, and the connections are the lanes'.
    }

    @Override
    public Runnable prepareRetune(NiConfig changed) {
        Tunables next = tunables.changedTo(changed);
        return () -> {
            tunables = next;
            lanes.forEach(lane -> lane.loop.execute(() -> lane.retune(next)));
        };
    }

    @Override
    public Map<String, String> tunables() {
        return tunables.inForce();
    }

    @Override
    public Map<String, String> tunablesWith(NiConfig changed) {
        return Tunables.read(changed, tunables.host()).inForce();
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> sums = new LinkedHashMap<>();
        adapter.counters.addTo(sums);
        lanes.forEach(lane -> lane.counters.addTo(sums));
        sums.merge("handshakes_over_limit", adapter.handles.listener().handshakesOverLimit(), Long::sum);
        sums.put("memory_windows", adapter.device.usesMemoryWindows() ? 1L : 0L);
        return sums;
    }

    /** Any loop may call. Loops that ask at the same moment may each let one more in. */
    boolean hasReached(Counter gauge, int limit) {
        return lanes.stream().mapToLong(lane -> lane.counters.get(gauge)).sum() >= limit;
    }

    @Override
    public void stopListening() {
        adapter.stopListening(this);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        stopListening();
        Platform platform = adapter.device.platform();
        if (lanes.size() == platform.loops().size() && lanes.stream().noneMatch(O2ibLane::isLive)) {
            adapter.release(this);
        } else {
            closeLanesFrom(0, platform);
        }
    }

    /** Undoes a failed start. Each loop has a turn, since it alone may destroy what was made for it. */
    private void closeLanesFrom(int index, Platform platform) {
        if (index == platform.loops().size()) {
            platform.control().execute(() -> adapter.release(this));
            return;
        }
        Runnable next = () -> closeLanesFrom(index + 1, platform);
        boolean isLive = index < lanes.size() && lanes.get(index).isLive();
        platform.loops().get(index).execute(isLive ? () -> lanes.get(index).close(next) : next);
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

    /** Whether any other peer was heard since that time. */
    boolean worksWithOtherThan(Nid peer, long sinceNs) {
        return lanes.stream().anyMatch(lane -> lane.heard.fromOtherThan(peer.value(), sinceNs));
    }
}
