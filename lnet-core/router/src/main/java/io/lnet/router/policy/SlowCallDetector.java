package io.lnet.router.policy;

/**
 * Tells a slow policy from a pause of the collector or a busy host, which delay a call now and then but not one call
 * after another. Reading the clock costs more than a good policy, so few calls are timed until one is slow.
 */
final class SlowCallDetector {
    static final long SLOW_NS = 200_000;

    /** A prime, so that it does not keep step with a rhythm of selections and completions. */
    private static final int STRIDE = 17;

    private static final int WINDOW_CALLS = 256;
    private static final int MANY_SLOW_CALLS = 64;
    private static final long STALL_NS = 50_000_000;
    private static final int MANY_STALLS = 16;

    private int untilTimed;
    private int windowLeft;
    private int slowCalls;
    private int stalls;

    boolean timesThisCall() {
        if (windowLeft == 0 && --untilTimed > 0) {
            return false;
        }
        untilTimed = STRIDE;
        return true;
    }

    /** Takes the length of a timed call, and says whether the policy has now proved slow. */
    boolean provesSlow(long elapsedNs) {
        if (windowLeft == 0) {
            if (elapsedNs <= SLOW_NS) {
                return false;
            }
            windowLeft = WINDOW_CALLS;
            slowCalls = 0;
            stalls = 0;
        }
        windowLeft--;
        slowCalls += elapsedNs > SLOW_NS ? 1 : 0;
        stalls += elapsedNs > STALL_NS ? 1 : 0;
        return slowCalls >= MANY_SLOW_CALLS || stalls >= MANY_STALLS;
    }
}
