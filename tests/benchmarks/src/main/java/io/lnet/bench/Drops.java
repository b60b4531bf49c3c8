package io.lnet.bench;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The messages that a router has dropped, by reason. A reason with none is left out. */
record Drops(Map<String, Long> counts) {
    static final Drops NONE = new Drops(Map.of());
    static final String PEER_STALLED = "peer_stalled";
    static final String ROUTING_LOOP = "routing_loop";

    private static final Pattern REASONS = Pattern.compile("(?m)^( *)drop_reasons:\n((?:\\1 +\\w+: \\d+\n?)+)");
    private static final Pattern COUNT = Pattern.compile("(\\w+): (\\d+)");

    Drops {
        counts = new TreeMap<>(counts);
        counts.values().removeIf(count -> count == 0);
    }

    /** From the output of {@code lnetctl stats show}. */
    static Drops parse(String yaml) {
        Matcher reasons = REASONS.matcher(yaml);
        if (!reasons.find()) {
            throw new Failure("lnetctl gave no drop_reasons:\n" + yaml);
        }
        return new Drops(COUNT.matcher(reasons.group(2))
                .results()
                .collect(Collectors.toMap(found -> found.group(1), found -> Long.valueOf(found.group(2)))));
    }

    long of(String reason) {
        return counts.getOrDefault(reason, 0L);
    }

    long total() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    Drops plus(Drops other) {
        return add(other, 1);
    }

    Drops since(Drops earlier) {
        return add(earlier, -1);
    }

    @Override
    public String toString() {
        return counts.isEmpty()
                ? "none"
                : counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(Collectors.joining(", "));
    }

    private Drops add(Drops other, int sign) {
        Map<String, Long> sum = new TreeMap<>(counts);
        other.counts.forEach((reason, count) -> sum.merge(reason, sign * count, Long::sum));
        return new Drops(sum);
    }
}
