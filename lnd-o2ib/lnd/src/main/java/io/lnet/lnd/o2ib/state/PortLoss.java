package io.lnet.lnd.o2ib.state;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.verbs.Device;
import io.lnet.verbs.PortCounters;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Estimates from a port's error counters how much of its traffic must be sent again. It runs on the control loop. */
public final class PortLoss {
    private static final long PERIOD_NS = TimeUnit.SECONDS.toNanos(1);

    /** Healthy links have an error now and then. */
    private static final int FEWEST_ERRORS = 3;

    /** An adapter sends everything behind a lost packet again. This is about a round trip's worth at 100 Gb/s. */
    private static final int PACKETS_RESENT_PER_ERROR = 16;

    private final Device device;
    private final EventLoop control;
    private final Timer timer;
    private @Nullable PortCounters last;
    private volatile int perMille;

    public PortLoss(Device device, EventLoop control) {
        this.device = device;
        this.control = control;
        timer = control.newTimer(this::sample);
    }

    /** Does nothing if it is running, or the port has no counters. */
    public void start() {
        if (!timer.isScheduled()) {
            sample();
        }
    }

    public void stop() {
        timer.cancel();
    }

    /** In the last second. Any loop may call. */
    public int perMille() {
        return perMille;
    }

    private void sample() {
        PortCounters now = device.portCounters();
        perMille = now == null || last == null ? 0 : perMilleBetween(last, now);
        last = now;
        if (now != null) {
            timer.scheduleAt(control.nowNs() + PERIOD_NS);
        }
    }

    /** A fabric's manager may clear the counters at any time. */
    private static int perMilleBetween(PortCounters before, PortCounters after) {
        long errors = after.errors() - before.errors();
        long packets = after.packets() - before.packets();
        return errors < FEWEST_ERRORS || packets <= 0
                ? 0
                : (int) Math.min(1000, 1000 * errors * PACKETS_RESENT_PER_ERROR / (packets + errors));
    }
}
