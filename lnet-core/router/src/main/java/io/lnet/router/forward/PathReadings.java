package io.lnet.router.forward;

import io.lnet.api.io.PathSignals;

/** The sums and the latest values of one path's signals, for tools. Only the neighbour's loop may call. */
final class PathReadings {
    long segments;
    long retransmissions;
    long unacknowledgedBytes;
    int timeoutsInARow;
    long roundTripNs;
    int mtu;
    int segmentBytes;
    private long takenNs;

    void add(PathSignals signals, long nowNs) {
        takenNs = nowNs;
        segments += signals.segments();
        retransmissions += signals.retransmissions();
        unacknowledgedBytes = signals.unacknowledgedBytes();
        timeoutsInARow = signals.timeoutsInARow();
        // An idle connection says nothing.
        if (signals.roundTripNs() > 0 || signals.mtu() > 0) {
            roundTripNs = signals.roundTripNs();
            mtu = signals.mtu();
            segmentBytes = signals.segmentBytes();
        }
    }

    boolean mayBeStale(long lastUsedNs) {
        return lastUsedNs >= takenNs || unacknowledgedBytes > 0 || timeoutsInARow > 0;
    }
}
