package io.lnet.router.policy;

import io.lnet.api.io.Platform;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Outcome;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Calls policies on one loop, behind a guard. Only that loop may call, except where a method says otherwise. */
public final class LoopPolicy {
    private static final long UNTIMED = Long.MIN_VALUE;

    private final int loop;
    private final Platform platform;
    private final Policies policies;

    /** Odd during a call. Its release also publishes the two fields below to the watchdog. */
    private final AtomicLong calls = new AtomicLong();

    private @Nullable Seat called;
    private @Nullable Thread thread;

    /** The call in progress, as the watchdog sees it. */
    record Call(long number, Seat seat, Thread thread) {}

    LoopPolicy(int loop, Platform platform, Policies policies) {
        this.loop = loop;
        this.platform = platform;
        this.policies = policies;
    }

    public Assignment assignment() {
        return policies.assignment();
    }

    /** A valid index, whatever the policy does. */
    public int select(Seat seat, Candidates candidates) {
        int index;
        long startNs = enter(seat);
        try {
            index = seat.selector(loop).select(candidates);
        } catch (Throwable e) {
            policies.setAside(seat, Fault.thrown(e));
            return FallbackSelector.select(candidates);
        } finally {
            leave(seat, startNs);
        }
        if (index >= 0 && index < candidates.size()) {
            return index;
        }
        policies.setAside(seat, Fault.of("it chose index " + index + " of " + candidates.size() + " candidates"));
        return FallbackSelector.select(candidates);
    }

    public void completed(Seat seat, Outcome outcome) {
        long startNs = enter(seat);
        try {
            seat.selector(loop).completed(outcome);
        } catch (Throwable e) {
            policies.setAside(seat, Fault.thrown(e));
        } finally {
            leave(seat, startNs);
        }
    }

    /** Any thread may call. */
    @Nullable
    Call callInProgress() {
        long number = calls.get();
        Seat seat = called;
        Thread caller = thread;
        return number % 2 == 0 || seat == null || caller == null ? null : new Call(number, seat, caller);
    }

    private long enter(Seat seat) {
        called = seat;
        thread = Thread.currentThread();
        calls.setRelease(calls.getPlain() + 1);
        return seat.pace(loop).timesThisCall() ? platform.stopwatchNs() : UNTIMED;
    }

    private void leave(Seat seat, long startNs) {
        calls.setRelease(calls.getPlain() + 1);
        called = null;
        if (startNs != UNTIMED && seat.pace(loop).provesSlow(platform.stopwatchNs() - startNs)) {
            policies.setAside(
                    seat,
                    Fault.of("it is slow: its calls keep taking more than " + Pace.SLOW_NS / 1000 + " microseconds"));
        }
    }
}
