package io.lnet.router.ni;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.router.errors.LndFailures.Remedy;
import java.util.concurrent.TimeUnit;

/** Spaces out the repairs of an LND that keeps throwing, since each holds up its traffic. Only the control loop may call. */
final class RepairSchedule {
    private static final long SHORTEST_GAP_NS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long LONGEST_GAP_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long FORGOTTEN_NS = TimeUnit.SECONDS.toNanos(10);

    private final EventLoop control;
    private final Timer timer;
    private Remedy due = Remedy.NONE;
    private long gapNs;
    private long notBeforeNs;

    RepairSchedule(EventLoop control, Runnable repair) {
        this.control = control;
        timer = control.newTimer(repair);
    }

    void request(Remedy remedy) {
        if (remedy.compareTo(due) > 0) {
            due = remedy;
            timer.scheduleAt(notBeforeNs);
        }
    }

    /** What the repair that begins now must do. */
    Remedy begin() {
        Remedy remedy = due;
        cancel();
        gapNs = control.nowNs() - notBeforeNs > FORGOTTEN_NS
                ? SHORTEST_GAP_NS
                : Math.clamp(2 * gapNs, SHORTEST_GAP_NS, LONGEST_GAP_NS);
        notBeforeNs = control.nowNs() + gapNs;
        return remedy;
    }

    void cancel() {
        due = Remedy.NONE;
        timer.cancel();
    }
}
