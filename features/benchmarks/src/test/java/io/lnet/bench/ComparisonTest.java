package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Errors;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class ComparisonTest {
    private static final Comparison.Series ROUTER = series("router", Contender.Kind.ROUTER, 100, 400, 900);
    private static final Comparison.Series SLOW = series("slow", Contender.Kind.HAPROXY, 10, 20, 9000);
    private static final Comparison.Series FAST = series("fast", Contender.Kind.HAPROXY, 200, 100, 300);
    private static final Comparison.Series DIRECT = series("direct", Contender.Kind.DIRECT, 1000, 1000, 1000);

    /** Each sample moves that many megabytes in a second, and costs the relay half a second. */
    private static Comparison.Series series(String name, Contender.Kind kind, long... messages) {
        List<Sample> samples = Arrays.stream(messages)
                .mapToObj(count -> new Sample(report(count), Duration.ofMillis(500)))
                .toList();
        return new Comparison.Series(name, kind, samples);
    }

    private static ClientReport report(long messages) {
        ClientReport.Latency latency = new ClientReport.Latency(1_000_000 / messages, 0, 0, 0, 0);
        return new ClientReport(
                messages, 0, messages * 1_000_000, Duration.ofSeconds(1), latency, new Errors(Map.of(), List.of()));
    }

    private static Comparison comparison(Scenario scenario) {
        return new Comparison(scenario, List.of(ROUTER, SLOW, FAST, DIRECT));
    }

    @Test
    void theBaselineIsTheHaProxySettingWithTheBestMedianInEveryScenario() {
        assertThat(Scenario.ALL)
                .allSatisfy(scenario -> assertThat(
                                comparison(scenario).baseline(scenario.metrics().getFirst()))
                        .isEqualTo(FAST));
    }

    @Test
    void cpuTimeIsSetAgainstTheCheapestSettingEvenIfAnotherIsFaster() {
        Comparison.Series cheap = new Comparison.Series(
                "cheap", Contender.Kind.HAPROXY, List.of(new Sample(report(100), Duration.ofMillis(10))));
        Comparison comparison = new Comparison(Scenario.ALL.getFirst(), List.of(FAST, cheap));
        assertThat(comparison.baseline(Metric.THROUGHPUT)).isEqualTo(FAST);
        assertThat(comparison.baseline(Metric.CPU_PER_BYTE)).isEqualTo(cheap);
    }

    @Test
    void ratiosPairTheSamplesOfOneRound() {
        assertThat(comparison(Scenario.ALL.getFirst()).ratio(ROUTER, Metric.THROUGHPUT))
                .isEqualTo(new Spread(3, 0.5, 4));
    }

    @Test
    void theMedianOfAnEvenCountLiesBetweenTheMiddleTwo() {
        assertThat(Spread.of(List.of(9.0, 1.0, 2.0, 4.0))).isEqualTo(new Spread(3, 1, 9));
    }

    @Test
    void theTablesShowOnlyTheBestHaProxyAndNoCpuTimeWithoutARelay() {
        assertThat(TextReport.of(comparison(Scenario.ALL.getFirst()))).isEqualToIgnoringWhitespace("""
                1 MiB PUTs, 8 in flight   MB/s, more is better          x HAProxy
                  router                  400 (100-900)                 3.00 (0.50-4.00)
                  fast                    200 (100-300)                 1
                  direct                  1000 (1000-1000)              5.00 (3.33-10.00)

                1 MiB PUTs, 8 in flight   CPU ns/byte, less is better   x HAProxy
                  router                  1.25 (0.56-5.00)              0.33 (0.25-2.00)
                  fast                    2.50 (1.67-5.00)              1
                """);
    }

    @Test
    void theJsonKeepsAwkwardTextAndEverySetting() {
        Map<String, String> setup = Map.of("processors", "a \"b\"\\\n");
        String json = JsonReport.of(setup, List.of(comparison(Scenario.ALL.getFirst())), "[]", Map.of());
        Map<?, ?> parsed = (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(json);
        assertThat(parsed.get("setup")).isEqualTo(setup);
        assertThat(parsed.get("scenarios").toString()).contains("path=slow", "rounds=[10.0, 20.0, 9000.0]");
    }

    @Test
    void countersThatDifferFromTheNodesOwnFailTheRun() {
        RouterCounters expected = RouterCounters.expectedAfter(List.of(report(2), report(3)));
        String shown =
                "statistics:\n    errors: 0\n    route_count: 10\n    drop_count: 0\n    route_length: 5000000\n";
        assertThat(RouterCounters.parse(shown)).isEqualTo(expected);
        assertThatThrownBy(() -> RouterCounters.parse(shown.replace("drop_count: 0", "drop_count: 1"))
                        .requireEqualTo(expected))
                .hasMessageContaining("drop_count 1");
    }
}
