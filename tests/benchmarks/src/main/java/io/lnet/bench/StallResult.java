package io.lnet.bench;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the bystanders of one case saw.
 *
 * @param lost their messages that failed or were never answered
 * @param sent messages to the nodes in trouble
 * @param held the routers' buffers in use at the end of the trouble
 * @param drops by the routers, while the trouble lasted
 * @param fault what else went wrong, or nothing
 */
record StallResult(
        StallCase of,
        Map<Bystanders.Kind, Duration> stalls,
        int lost,
        long sent,
        long held,
        Drops drops,
        String fault) {
    private static final Duration TARGET = Duration.ofSeconds(1);
    private static final String LINE = "  %-20s %-4s %5s %5s %s %4s %6s %5s  %s";

    static String heading() {
        return "\nBystanders' longest stalls in ms; a case ends at %d. Messages sent to the nodes in trouble, and buffers held.\n"
                        .formatted(Bystanders.STALL_LIMIT.toMillis())
                + LINE.formatted(
                        "", "net", "nodes", "loops", columns(kind -> kind.label), "lost", "sent", "held", "drops");
    }

    Duration longestStall() {
        return Collections.max(stalls.values());
    }

    boolean missed() {
        return longestStall().compareTo(TARGET) >= 0 || lost > 0 || !fault.isEmpty();
    }

    String line() {
        String waits =
                columns(kind -> stalls.containsKey(kind) ? stalls.get(kind).toMillis() : "-");
        return LINE.formatted(of.trouble().label, of.net(), of.nodes(), of.loops(), waits, lost, sent, held, drops)
                + (missed() ? "  MISSED" : "")
                + (fault.isEmpty() ? "" : ": " + fault);
    }

    private static String columns(Function<Bystanders.Kind, Object> value) {
        return Stream.of(Bystanders.Kind.values())
                .map(kind -> ("%" + (kind.label.length() + 1) + "s").formatted(value.apply(kind)))
                .collect(Collectors.joining(" "));
    }
}
