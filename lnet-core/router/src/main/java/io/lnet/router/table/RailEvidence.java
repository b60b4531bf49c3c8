package io.lnet.router.table;

import java.util.concurrent.TimeUnit;

/** What one loop's paths have lately shown about a local NI itself. Only that loop writes it; others may glance. */
public final class RailEvidence {
    private static final long VALID_NS = TimeUnit.MILLISECONDS.toNanos(1500);

    private long goodUntilNs;
    private long lossyUntilNs;
    private long silentUntilNs;

    /** Notes a path that works, or one that is bad although its peer is reached well by another NI. */
    public void note(int pathHealth, long nowNs) {
        switch (pathHealth) {
            case PathQuality.SILENT -> silentUntilNs = nowNs + VALID_NS;
            case PathQuality.LOSSY -> lossyUntilNs = nowNs + VALID_NS;
            default -> goodUntilNs = nowNs + VALID_NS;
        }
    }

    boolean wasGoodAfter(long timeNs) {
        return goodUntilNs - VALID_NS > timeNs;
    }

    /** The health of the best path that was noted lately, or -1 if none was. */
    int bestHealth(long nowNs) {
        if (nowNs < goodUntilNs) {
            return HealthScore.FULL;
        }
        if (nowNs < lossyUntilNs) {
            return PathQuality.LOSSY;
        }
        return nowNs < silentUntilNs ? PathQuality.SILENT : -1;
    }
}
