package io.lnet.internal.admin;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What other nodes have done that points to their configuration.
 *
 * @param totals since the start
 * @param recent the latest culprits, of which a bounded number is kept
 */
public record Mistakes(Map<Kind, Long> totals, List<Mistake> recent) {
    /** What was wrong. */
    public enum Kind {
        /** It connected to a NID that this router lacks, or from another net. The culprit is its address. */
        WRONG_NET,
        /** It sent a message for a net that this router does not lead to. */
        WRONG_ROUTE,
        ROUTING_LOOP,
        FORGED_SOURCE,
        ACCESS_DENIED
    }

    /**
     * One node's mistakes of one kind.
     *
     * @param named the NID that it last asked for, sent to or claimed to be
     * @param age of the last one
     */
    public record Mistake(Kind kind, String culprit, String named, long count, Duration age) {}

    public Mistakes plus(Mistakes other) {
        Map<Kind, Long> sums = new HashMap<>(totals);
        other.totals.forEach((kind, count) -> sums.merge(kind, count, Long::sum));
        return new Mistakes(
                sums, Stream.concat(recent.stream(), other.recent.stream()).toList());
    }

    /** Those of the last minute or two, since a Lustre node may wait a minute between its attempts. */
    public List<Mistake> current() {
        return recent.stream()
                .filter(each -> each.age.toSeconds() < 90)
                .sorted(Comparator.comparingLong(Mistake::count).reversed())
                .toList();
    }
}
