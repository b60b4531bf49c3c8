package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    @Test
    void theBaselineIsTheHaProxySettingWithTheBestMedianInEveryScenario() {
        assertThat(Scenario.ALL)
                .allSatisfy(scenario -> assertThat(Results.comparison(scenario)
                                .baseline(scenario.metrics().getFirst()))
                        .isEqualTo(Results.FAST));
    }

    @Test
    void cpuTimeIsSetAgainstTheCheapestSettingEvenIfAnotherIsFaster() {
        Comparison.Series cheap = new Comparison.Series(
                "cheap", Contender.Kind.HAPROXY, List.of(new Sample(Results.report(100), Duration.ofMillis(10))));
        Comparison comparison = new Comparison(Scenario.ALL.getFirst(), List.of(Results.FAST, cheap));
        assertThat(comparison.baseline(Metric.THROUGHPUT)).isEqualTo(Results.FAST);
        assertThat(comparison.baseline(Metric.CPU_PER_BYTE)).isEqualTo(cheap);
    }

    @Test
    void aSettingThatPollsIsTheBaselineIfItIsBestAndTheBestThatSleepsIsShownBesideIt() {
        Comparison.Series polling = new Comparison.Series(
                "polling",
                Contender.Kind.POLLING_HAPROXY,
                Collections.nCopies(
                        Results.FAST.samples().size(), new Sample(Results.report(1_000_000), Duration.ofSeconds(1))));
        Comparison comparison = new Comparison(Scenario.ALL.getFirst(), List.of(Results.FAST, polling));

        assertThat(comparison.baseline(Metric.THROUGHPUT)).isEqualTo(polling);
        assertThat(TextReport.of(comparison)).containsSubsequence("MB/s", Results.FAST.name(), "polling", "CPU");
    }

    @Test
    void ratiosPairTheSamplesOfOneRound() {
        assertThat(Results.comparison(Scenario.ALL.getFirst()).ratio(Results.ROUTER, Metric.THROUGHPUT))
                .isEqualTo(new Spread(3, 0.5, 4));
    }
}
