package io.lnet.api.lnd.support;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;

/**
 * One timer for many deadlines. It is never moved back, so traffic that only moves deadlines does not touch it. When it
 * fires, its task checks them all, and that sets it for the nearest. Only its loop may call.
 */
public final class DeadlineTimer {
    private final EventLoop loop;
    private final Timer timer;
    private long wakeNs = Long.MAX_VALUE;

    public DeadlineTimer(EventLoop loop, Runnable checkDeadlines) {
        this.loop = loop;
        this.timer = loop.newTimer(() -> {
            wakeNs = Long.MAX_VALUE;
            checkDeadlines.run();
        });
    }

    /** Has the deadlines checked at that time or sooner. */
    public void wakeBy(long deadlineNs) {
        if (deadlineNs < wakeNs) {
            wakeNs = deadlineNs;
            timer.scheduleAt(deadlineNs);
        }
    }

    /** Whether the deadline has passed. If not, it will be checked again in time. */
    public boolean isDue(long deadlineNs) {
        if (deadlineNs <= loop.nowNs()) {
            return true;
        }
        wakeBy(deadlineNs);
        return false;
    }

    public void cancel() {
        wakeNs = Long.MAX_VALUE;
        timer.cancel();
    }
}
