package io.lnet.router.platform;

import java.util.concurrent.TimeUnit;

/** The share of its time for which a loop does not wait. The loop reports, and any thread may ask. */
final class LoadMeter {
    static final long WINDOW_NS = TimeUnit.MILLISECONDS.toNanos(10);

    private long busyNs;
    private volatile long windowStartNs;
    private volatile int percent;
    private volatile boolean isWorking;

    void woke() {
        isWorking = true;
    }

    void worked(long fromNs, long untilNs) {
        isWorking = false;
        busyNs += untilNs - fromNs;
        long spanNs = untilNs - windowStartNs;
        if (spanNs >= WINDOW_NS) {
            percent = (int) (100 * busyNs / spanNs);
            windowStartNs = untilNs;
            busyNs = 0;
        }
    }

    /** A loop that has not closed its window in time is asleep, or in one long turn. */
    int percent(long nowNs) {
        if (nowNs - windowStartNs > 2 * WINDOW_NS) {
            return isWorking ? 100 : 0;
        }
        return percent;
    }
}
