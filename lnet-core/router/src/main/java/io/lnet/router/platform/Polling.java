package io.lnet.router.platform;

/**
 * Decides whether a loop that has run out of work looks for more before it sleeps. Sleeping and being woken can take longer than the gap
 * between two bursts. Polls that find work pay for those that find none, so a loop with little traffic hardly polls. Only that loop may call.
 */
final class Polling {
    private static final int MOST_FAILURES_IN_A_ROW = 4;
    private static final int WAITS_PER_TRIAL = 16;

    private long limitNs;
    private int failuresLeft;
    private int waitsUntilTrial;
    private int awaitedPayloads;

    /** Sets the longest poll; 0 means none. */
    void limit(long ns) {
        limitNs = ns;
    }

    /** A socket that waits for much of a payload at once does so to save processor time, which a poll would spend. */
    void countAwaitedPayloads(int change) {
        awaitedPayloads += change;
    }

    /** How long to poll before this wait, or 0. */
    long nextPollNs() {
        if (awaitedPayloads > 0 || (failuresLeft == 0 && --waitsUntilTrial > 0)) {
            return 0;
        }
        waitsUntilTrial = WAITS_PER_TRIAL;
        return limitNs;
    }

    void ended(boolean foundWork) {
        failuresLeft = Math.clamp(failuresLeft + (foundWork ? 1L : -1L), 0, MOST_FAILURES_IN_A_ROW);
    }
}
