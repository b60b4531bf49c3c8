package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.internal.admin.Timekeeper;
import io.lnet.internal.admin.Timings;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sums the loops' timings, and measures how late each loop runs a timer. */
public final class RouterTimekeeper implements Timekeeper {
    private static final long PULSE_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final List<RouterLoop> loops;
    private final List<Pulse> pulses;

    public RouterTimekeeper(EventLoop control, List<RouterLoop> loops) {
        this.loops = loops;
        this.pulses = Stream.concat(Stream.of(control), loops.stream().map(RouterLoop::events))
                .map(Pulse::new)
                .toList();
    }

    /** Starts the timers, which run until the platform closes. A simulation has no lag, and is quicker without them. */
    public void watchLoops() {
        pulses.forEach(pulse -> pulse.loop.execute(pulse::schedule));
    }

    @Override
    public Timings timings() {
        return new Timings(
                sum(MessageTimes::forwarding),
                sum(MessageTimes::bufferWait),
                sum(MessageTimes::creditWait),
                DurationCounts.sum(pulses.stream().map(pulse -> pulse.lag).toList()));
    }

    private Timings.Histogram sum(Function<MessageTimes, DurationCounts> which) {
        return DurationCounts.sum(
                loops.stream().map(loop -> which.apply(loop.times)).toList());
    }

    private static final class Pulse {
        private final DurationCounts lag = new DurationCounts();
        private final EventLoop loop;
        private final Timer timer;
        private long dueNs;

        Pulse(EventLoop loop) {
            this.loop = loop;
            this.timer = loop.newTimer(this::beat);
        }

        private void beat() {
            lag.record(loop.nowNs() - dueNs);
            schedule();
        }

        private void schedule() {
            dueNs = loop.nowNs() + PULSE_NS;
            timer.scheduleAt(dueNs);
        }
    }
}
