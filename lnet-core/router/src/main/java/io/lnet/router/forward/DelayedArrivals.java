package io.lnet.router.forward;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import java.util.Comparator;
import java.util.PriorityQueue;

/** One loop's arrivals that a delay rule holds back. */
final class DelayedArrivals {
    private final EventLoop loop;
    private final Timer timer;
    private final PriorityQueue<Delayed> delayed = new PriorityQueue<>(Comparator.comparingLong(Delayed::untilNs));

    private record Delayed(Transit message, FaultRules.Active rule, long untilNs) {}

    DelayedArrivals(EventLoop loop) {
        this.loop = loop;
        this.timer = loop.newTimer(this::release);
    }

    void hold(Transit message, FaultRules.Active rule) {
        delayed.add(
                new Delayed(message, rule, loop.nowNs() + rule.rule.latency().toNanos()));
        timer.scheduleAt(delayed.element().untilNs());
    }

    /** Lets go of those whose time is up or whose rule is gone. */
    void release() {
        for (Delayed each : delayed.stream().sorted(delayed.comparator()).toList()) {
            if (each.rule().removed || each.untilNs() <= loop.nowNs()) {
                delayed.remove(each);
                each.message().granted();
            }
        }
        if (!delayed.isEmpty()) {
            timer.scheduleAt(delayed.element().untilNs());
        }
    }
}
