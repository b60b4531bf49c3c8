package io.lnet.router.forward;

import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * How long a neighbour may move nothing before it counts as stalled. A server's messages for many dead nodes come one behind
 * the other, so their waits would add up. Each node that loses messages therefore shortens the wait for the next, for a
 * second, unless that one has lately shown a sign of life. The pools' loop writes it, and any loop may read.
 */
final class StallTimeout {
    /** Well above TCP's shortest retransmission timeout of 200 ms. */
    static final long FULL_NS = TimeUnit.MILLISECONDS.toNanos(350);

    /** A gateway may itself be waiting for one of its neighbours. */
    static final long GATEWAY_NS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Closing a gateway's connections costs every pair behind it the messages in them, so that waits longer still. */
    static final long BEFORE_CLOSING_GATEWAY_NS = TimeUnit.MILLISECONDS.toNanos(850);

    private static final long SHORTEST_NS = TimeUnit.MILLISECONDS.toNanos(4);
    private static final int SHORTENING = 10;
    private static final long SHORTENED_FOR_NS = TimeUnit.SECONDS.toNanos(1);

    private final List<RouterLoop> loops;
    private volatile long shortenedNs = FULL_NS;
    private volatile long shortenedUntilNs;

    StallTimeout(List<RouterLoop> loops) {
        this.loops = loops;
    }

    /** For a neighbour that has shown no sign of life within {@link #FULL_NS}. */
    long forSilentNs(long nowNs) {
        return isShortened(nowNs) ? shortenedNs : FULL_NS;
    }

    boolean isShortened(long nowNs) {
        return nowNs < shortenedUntilNs;
    }

    void shorten(long nowNs) {
        long beforeNs = forSilentNs(nowNs);
        shortenedNs = Math.max(SHORTEST_NS, beforeNs / SHORTENING);
        shortenedUntilNs = nowNs + SHORTENED_FOR_NS;
        if (shortenedNs != beforeNs) {
            loops.forEach(loop -> loop.events().execute(loop.watch::checkSoon));
        }
    }
}
