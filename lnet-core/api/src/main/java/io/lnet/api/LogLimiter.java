package io.lnet.api;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a flood out of the log: a burst of lines passes, then one line for each interval. Ask before building the
 * line. One thread uses an instance.
 */
public final class LogLimiter {
    private static final int BURST = 20;
    private static final long INTERVAL_NS = TimeUnit.SECONDS.toNanos(5);

    private int allowance = BURST;
    private long refilledNs;
    private long suppressed;

    /** Whether a line may be written now. */
    public boolean allows(long nowNs) {
        if (allowance == BURST) {
            refilledNs = nowNs;
        }
        long earned = (nowNs - refilledNs) / INTERVAL_NS;
        refilledNs += earned * INTERVAL_NS;
        allowance = (int) Math.min(BURST, allowance + earned);
        if (allowance == 0) {
            suppressed++;
            return false;
        }
        allowance--;
        return true;
    }

    /** A suffix for the allowed line that counts those held back since the last one; empty if there were none. */
    public String suppressedNote() {
        String note = suppressed == 0 ? "" : " (" + suppressed + " similar lines were not logged)";
        suppressed = 0;
        return note;
    }
}
