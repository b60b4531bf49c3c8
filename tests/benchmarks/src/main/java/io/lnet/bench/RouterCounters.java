package io.lnet.bench;

import io.lnet.testkit.traffic.ClientReport;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code lnetctl stats show} says of forwarding. */
record RouterCounters(long routeCount, long routeLength, long dropCount, long errors) {
    static RouterCounters parse(String yaml) {
        return new RouterCounters(
                read(yaml, "route_count"), read(yaml, "route_length"), read(yaml, "drop_count"), read(yaml, "errors"));
    }

    /** Each PUT crosses with its ACK and each GET with its REPLY, and one of the two carries the payload. */
    static RouterCounters expectedAfter(List<ClientReport> runs) {
        return new RouterCounters(
                2 * runs.stream().mapToLong(ClientReport::messages).sum(),
                runs.stream().mapToLong(ClientReport::bytes).sum(),
                0,
                0);
    }

    void requireEqualTo(RouterCounters expected) {
        if (!equals(expected)) {
            throw new Failure("lnetctl stats show says " + this + ", but the nodes counted " + expected);
        }
    }

    void requireNoDrops() {
        requireEqualTo(new RouterCounters(routeCount, routeLength, 0, 0));
    }

    @Override
    public String toString() {
        return "route_count " + routeCount + ", route_length " + routeLength + ", drop_count " + dropCount + ", errors "
                + errors;
    }

    /** Of every value under that key. */
    static long sum(String yaml, String key) {
        return Pattern.compile("(?m)^ *" + key + ": (-?\\d+)$")
                .matcher(yaml)
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }

    static long read(String yaml, String key) {
        Matcher matcher = Pattern.compile("(?m)^ *" + key + ": (\\d+)$").matcher(yaml);
        if (!matcher.find()) {
            throw new Failure("lnetctl gave no " + key + ":\n" + yaml);
        }
        return Long.parseLong(matcher.group(1));
    }
}
