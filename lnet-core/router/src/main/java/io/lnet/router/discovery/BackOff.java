package io.lnet.router.discovery;

import java.util.concurrent.TimeUnit;

/** The wait between pings that go unanswered. */
final class BackOff {
    private static final int MAX_DOUBLINGS = 20;

    private BackOff() {}

    /** One second, doubled for each attempt so far, up to the cap. */
    static long afterNs(int attempts, long capNs) {
        return Math.min(capNs, TimeUnit.SECONDS.toNanos(1L << Math.min(attempts, MAX_DOUBLINGS)));
    }
}
