package io.lnet.internal.selftest;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import java.time.Duration;
import java.util.List;

/**
 * What to run against each target. It ends at the count or after the duration, whichever comes first.
 *
 * @param source the local NI to send from, or {@link Nid#ANY}
 * @param size bytes in each read or write; a ping ignores it, as it does {@code check}
 * @param concurrency RPCs in flight to each target
 * @param count RPCs to each target
 * @param timeout for each RPC
 * @param force whether to end a session that a target is in already
 */
public record SelftestPlan(
        List<Nid> targets,
        Nid source,
        Kind kind,
        int size,
        BulkCheck check,
        int concurrency,
        long count,
        Duration duration,
        Duration timeout,
        boolean force) {
    public static final int MAX_CONCURRENCY = 1024;

    /** The most for the concurrency times the targets. */
    public static final int MAX_UNITS = 65_536;

    /** A kernel node fails an assertion on a bulk whose size is not a multiple of this. */
    public static final int SIZE_STEP = 8;

    private static final int MAX_TARGETS = 1024;
    private static final Duration LONGEST = Duration.ofDays(365);

    /** A read brings data from the target, and a write sends it there. */
    public enum Kind {
        PING,
        READ,
        WRITE
    }

    /** Throws an {@link IllegalArgumentException} that names what is out of range. */
    public SelftestPlan {
        targets = targets.stream().distinct().toList();
        require("the number of targets", targets.size(), 1, MAX_TARGETS);
        if (source.isLarge() || targets.stream().anyMatch(Nid::isLarge)) {
            throw new IllegalArgumentException("lnet_selftest has no room for IPv6 NIDs");
        }
        require("the concurrency", concurrency, 1, MAX_CONCURRENCY);
        require("the concurrency times the targets", (long) concurrency * targets.size(), 1, MAX_UNITS);
        require("the count", count, 1, Long.MAX_VALUE);
        require("the duration in seconds", duration.toSeconds(), 1, LONGEST.toSeconds());
        require("the timeout in seconds", timeout.toSeconds(), 1, LONGEST.toSeconds());
        if (kind != Kind.PING) {
            require("the size", size, SIZE_STEP, Header.MTU);
            if (size % SIZE_STEP != 0) {
                throw new IllegalArgumentException("the size must be a multiple of " + SIZE_STEP + ", not " + size);
            }
        }
    }

    private static void require(String what, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(what + " must be "
                    + (max == Long.MAX_VALUE ? "at least " + min : "from " + min + " to " + max) + ", not " + value);
        }
    }
}
