package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a sender's bulk no faster than it leaves, while all of it goes to one destination that takes it quickly. A long
 * queue would then spare nobody a wait, and would outgrow the pipes, so that its copies cost everyone else processor time.
 * Only the sender's loop may call.
 */
final class SenderPacing {
    /** What a sender with Lustre's default credits has in flight. */
    private static final int ENOUGH_MESSAGES = 8;

    private static final long QUICK_NS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long LONGEST_WAIT_NS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long SOLE_AFTER_NS = TimeUnit.SECONDS.toNanos(1);

    private final EventLoop loop;
    private final Timer timer;
    private @Nullable Transit waiting;
    private long destination;
    private long soleFromNs;
    private long lastArrivalNs;
    private long lastEndNs;
    private long waitEndsNs;
    private int inRouter;

    SenderPacing(EventLoop loop) {
        this.loop = loop;
        timer = loop.newTimer(this::review);
    }

    /** Lets a bulk arrival go on, or returns false and grants that within a moment. */
    boolean admit(Transit arrival) {
        long nowNs = loop.nowNs();
        long to = arrival.header.destination().digest();
        if (to != destination && lastArrivalNs != 0 && nowNs - lastArrivalNs < SOLE_AFTER_NS) {
            soleFromNs = nowNs + SOLE_AFTER_NS;
        }
        destination = to;
        lastArrivalNs = nowNs;
        arrival.pacing = this;
        inRouter++;
        if (waiting != null || !shouldWait(nowNs)) {
            return true;
        }
        waiting = arrival;
        waitEndsNs = nowNs + LONGEST_WAIT_NS;
        timer.scheduleAt(lastEndNs + QUICK_NS);
        return false;
    }

    /** A message that it admitted has ended. */
    void ended(boolean sent) {
        inRouter--;
        lastEndNs = sent ? loop.nowNs() : lastEndNs;
        if (waiting != null) {
            review();
        }
    }

    private boolean shouldWait(long nowNs) {
        return inRouter > ENOUGH_MESSAGES && nowNs >= soleFromNs && nowNs - lastEndNs < QUICK_NS;
    }

    private void review() {
        Transit arrival = waiting;
        if (loop.nowNs() < waitEndsNs && shouldWait(loop.nowNs())) {
            timer.scheduleAt(Math.min(waitEndsNs, lastEndNs + QUICK_NS));
        } else if (arrival != null) {
            waiting = null;
            timer.cancel();
            arrival.granted();
        }
    }
}
