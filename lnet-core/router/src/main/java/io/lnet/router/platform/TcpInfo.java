package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lnet.api.io.PathSignals;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads Linux's {@code struct tcp_info} for one socket, and remembers its counts so as to report only what is new. */
final class TcpInfo {
    /** Up to the last field in use, which an older Linux than 4.19 leaves at 0. */
    static final int BYTES = 220;

    private static final long RETRANSMITS = 2;
    private static final long PROBES = 3;
    private static final long SND_MSS = 16;
    private static final long PMTU = 60;
    private static final long RTT_US = 68;
    private static final long TOTAL_RETRANS = 100;
    private static final long BYTES_ACKED = 120;
    private static final long NOTSENT_BYTES = 144;
    private static final long DATA_SEGS_OUT = 156;
    private static final long DSACK_DUPS = 216;

    private long acknowledged;
    private long delivered;
    private int segments;
    private int retransmissions;

    /** Segments that the host itself drops are never retransmitted, and show as unanswered probes instead. */
    static int timeoutsInARow(MemorySegment info) {
        return Math.max(
                Byte.toUnsignedInt(info.get(JAVA_BYTE, RETRANSMITS)), Byte.toUnsignedInt(info.get(JAVA_BYTE, PROBES)));
    }

    /** Leaves out a step of less than a segment, after which nothing is in flight although bytes wait. */
    long delivered(long acknowledgedBytes, int waitingBytes, @Nullable MemorySegment info) {
        boolean isRestOfWindow = info != null
                && info.get(JAVA_INT, NOTSENT_BYTES) >= waitingBytes
                && acknowledgedBytes - delivered < info.get(JAVA_INT, SND_MSS);
        delivered = isRestOfWindow ? delivered : acknowledgedBytes;
        return delivered;
    }

    void addTo(PathSignals signals, MemorySegment info, int unacknowledgedBytes) {
        long nowAcknowledged = info.get(JAVA_LONG, BYTES_ACKED);
        int nowSegments = info.get(JAVA_INT, DATA_SEGS_OUT);
        // A segment that the peer got twice was late, not lost. A busy host causes many such.
        int lost = Math.max(0, info.get(JAVA_INT, TOTAL_RETRANS) - info.get(JAVA_INT, DSACK_DUPS) - retransmissions);
        signals.addTraffic(nowAcknowledged - acknowledged, Integer.toUnsignedLong(nowSegments - segments), lost);
        acknowledged = nowAcknowledged;
        segments = nowSegments;
        retransmissions += lost;
        signals.addWait(unacknowledgedBytes, timeoutsInARow(info));
        signals.addRoute(1000L * info.get(JAVA_INT, RTT_US), info.get(JAVA_INT, PMTU));
        signals.addSegmentBytes(info.get(JAVA_INT, SND_MSS));
    }
}
