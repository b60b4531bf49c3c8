package io.lnet.router.policy;

import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Outcome;
import io.lnet.internal.host.RouterPlatform;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Calls policies on one loop, behind a guard. Only that loop may call, except where a method says otherwise. */
public final class LoopPolicy {
    private static final long UNTIMED = Long.MIN_VALUE;

    private final int loop;
    private final RouterPlatform platform;
    private final Policies policies;

    /** Odd during a call. Its release also publishes the two fields below to the watchdog. */
    private final AtomicLong calls = new AtomicLong();

    private @Nullable ApprovedPolicy called;
    private @Nullable Thread thread;

    /** The call in progress, as the watchdog sees it. */
    record Call(long number, ApprovedPolicy approved, Thread thread) {}

    LoopPolicy(int loop, RouterPlatform platform, Policies policies) {
        this.loop = loop;
        this.platform = platform;
        this.policies = policies;
    }

    public Assignment assignment() {
        return policies.assignment();
    }

    /** A valid index, whatever the policy does. */
    public int select(ApprovedPolicy approved, Candidates candidates) {
        int index;
        long startNs = enter(approved);
        try {
            index = approved.selector(loop).select(candidates);
        } catch (Throwable e) {
            policies.setAside(approved, Fault.thrown(e));
            return FallbackSelector.select(candidates);
        } finally {
            leave(approved, startNs);
        }
        if (index >= 0 && index < candidates.size()) {
            return index;
        }
        policies.setAside(approved, Fault.of("it chose index " + index + " of " + candidates.size() + " candidates"));
        return FallbackSelector.select(candidates);
    }

    public void completed(ApprovedPolicy approved, Outcome outcome) {
        long startNs = enter(approved);
        try {
            approved.selector(loop).completed(outcome);
        } catch (Throwable e) {
            policies.setAside(approved, Fault.thrown(e));
        } finally {
            leave(approved, startNs);
        }
    }

    /** Any thread may call. */
    @Nullable
    Call callInProgress() {
        long number = calls.get();
        ApprovedPolicy approved = called;
        Thread caller = thread;
        return number % 2 == 0 || approved == null || caller == null ? null : new Call(number, approved, caller);
    }

    private long enter(ApprovedPolicy approved) {
        called = approved;
        thread = Thread.currentThread();
        calls.setRelease(calls.getPlain() + 1);
        return approved.slowCalls(loop).timesThisCall() ? platform.stopwatchNs() : UNTIMED;
    }

    private void leave(ApprovedPolicy approved, long startNs) {
        calls.setRelease(calls.getPlain() + 1);
        called = null;
        if (startNs != UNTIMED && approved.slowCalls(loop).provesSlow(platform.stopwatchNs() - startNs)) {
            policies.setAside(
                    approved,
                    Fault.of("it is slow: its calls keep taking more than " + SlowCallDetector.SLOW_NS / 1000
                            + " microseconds"));
        }
    }
}
