package io.lnet.bench;

import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Errors;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Made-up measurements for the tests of the figures and their reports. */
final class Results {
    static final Figure COST =
            Figure.of("many", "us", List.of(2.0, 30.0, 8.0)).against(Figure.of("few", "us", List.of(1.0, 10.0, 8.0)));
    static final Comparison.Series ROUTER = series("router", Contender.Kind.ROUTER, 100, 400, 900);
    static final Comparison.Series FAST = series("fast", Contender.Kind.HAPROXY, 200, 100, 300);

    private static final Comparison.Series SLOW = series("slow", Contender.Kind.HAPROXY, 10, 20, 9000);
    private static final Comparison.Series DIRECT = series("direct", Contender.Kind.DIRECT, 1000, 1000, 1000);

    private Results() {}

    static Comparison comparison(Scenario scenario) {
        return new Comparison(scenario, List.of(ROUTER, SLOW, FAST, DIRECT));
    }

    static ClientReport report(long messages) {
        ClientReport.Latency latency = new ClientReport.Latency(1_000_000 / messages, 0, 0, 0, 0);
        return new ClientReport(
                messages, 0, messages * 1_000_000, Duration.ofSeconds(1), latency, new Errors(Map.of(), List.of()));
    }

    /** Each sample moves that many megabytes in a second, and costs the relay half a second. */
    private static Comparison.Series series(String name, Contender.Kind kind, long... messages) {
        List<Sample> samples = Arrays.stream(messages)
                .mapToObj(count -> new Sample(report(count), Duration.ofMillis(500)))
                .toList();
        return new Comparison.Series(name, kind, samples);
    }
}
