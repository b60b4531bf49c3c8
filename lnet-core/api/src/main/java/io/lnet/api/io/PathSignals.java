package io.lnet.api.io;

/**
 * How the connections between one local NI and one peer NI are doing. Each connection adds its own figures. It is reused,
 * so that taking them allocates nothing.
 */
public final class PathSignals {
    /** So many timeouts in a row show that nothing answers. On a local network, TCP's second comes after 0.6 s. */
    public static final int TIMEOUTS_OF_SILENCE = 2;

    private long acknowledgedBytes;
    private long segments;
    private long retransmissions;
    private long unacknowledgedBytes;
    private int timeoutsInARow;
    private long roundTripNs;
    private int mtu;
    private int segmentBytes;

    public PathSignals clear() {
        acknowledgedBytes = 0;
        segments = 0;
        retransmissions = 0;
        unacknowledgedBytes = 0;
        timeoutsInARow = 0;
        roundTripNs = 0;
        mtu = 0;
        segmentBytes = 0;
        return this;
    }

    /** What a connection has done since it last added to any signals. The segments include those that were sent again. */
    public void addTraffic(long bytesAcknowledged, long segmentsSent, long segmentsSentAgain) {
        acknowledgedBytes += bytesAcknowledged;
        segments += segmentsSent;
        retransmissions += segmentsSentAgain;
    }

    /** What a connection is waiting for now, and how often in a row it has waited in vain. */
    public void addWait(long bytesUnacknowledged, int timeouts) {
        unacknowledgedBytes += bytesUnacknowledged;
        timeoutsInARow = Math.max(timeoutsInARow, timeouts);
    }

    /** A wait that has no timer of its own, such as a dial, counts a timeout for each half second. */
    public void addWaitOf(long waitedNs) {
        addWait(0, (int) Math.min(Integer.MAX_VALUE, waitedNs / 500_000_000));
    }

    /** Either may be 0 if it is unknown. */
    public void addRoute(long connectionRoundTripNs, int pathMtu) {
        roundTripNs = Math.max(roundTripNs, connectionRoundTripNs);
        mtu = mtu == 0 || (pathMtu != 0 && pathMtu < mtu) ? pathMtu : mtu;
    }

    /** The largest segment that a TCP connection sends, which is less than its MTU allows if the peer's is smaller. */
    public void addSegmentBytes(int bytes) {
        segmentBytes = Math.max(segmentBytes, bytes);
    }

    public int segmentBytes() {
        return segmentBytes;
    }

    public long acknowledgedBytes() {
        return acknowledgedBytes;
    }

    public long segments() {
        return segments;
    }

    public long retransmissions() {
        return retransmissions;
    }

    public long unacknowledgedBytes() {
        return unacknowledgedBytes;
    }

    public int timeoutsInARow() {
        return timeoutsInARow;
    }

    public long roundTripNs() {
        return roundTripNs;
    }

    public int mtu() {
        return mtu;
    }
}
