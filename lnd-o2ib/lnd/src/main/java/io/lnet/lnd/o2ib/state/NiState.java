package io.lnet.lnd.o2ib.state;

import io.lnet.api.Nid;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What an NI's lanes know of it and of each other. Any loop may call. */
public final class NiState {
    private final Nid nid;
    private final long stamp;
    private final List<EventCounters> counters;
    private final List<LastHeard> heard;

    /** The stamp is the incarnation by which peers notice a restart: the start time in microseconds. */
    public NiState(Nid nid, long stamp, int loops) {
        this.nid = nid;
        this.stamp = stamp;
        this.counters = Stream.generate(EventCounters::new).limit(loops).toList();
        this.heard = Stream.generate(LastHeard::new).limit(loops).toList();
    }

    public Nid nid() {
        return nid;
    }

    public long stamp() {
        return stamp;
    }

    EventCounters countersOf(int loopIndex) {
        return counters.get(loopIndex);
    }

    LastHeard heardOn(int loopIndex) {
        return heard.get(loopIndex);
    }

    public void addCountersTo(Map<String, Long> sums) {
        counters.forEach(lane -> lane.addTo(sums));
    }

    /** Loops that ask at the same moment may each let one more in. */
    public boolean hasReached(Counter gauge, int limit) {
        return counters.stream().mapToLong(lane -> lane.get(gauge)).sum() >= limit;
    }

    /** Whether any other peer was heard since that time. */
    public boolean worksWithOtherThan(Nid peer, long sinceNs) {
        return heard.stream().anyMatch(lane -> lane.fromOtherThan(peer.value(), sinceNs));
    }

    public boolean sharesNetWith(long otherNid) {
        return Nid.netOf(otherNid) == Nid.netOf(nid.value());
    }

    public Reject reject(Reject.Reason reason, Tunables tunables) {
        return new Reject(Frame.VERSION, reason, stamp, Limits.of(tunables.peerCredits(), Frame.MAX_FRAGMENTS));
    }
}
