package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FigureTest {
    private static final Figure COST =
            Figure.of("many", "us", List.of(2.0, 30.0, 8.0)).against(Figure.of("few", "us", List.of(1.0, 10.0, 8.0)));

    @Test
    void aRatioIsTakenWithinEachRound() {
        assertThat(COST.ratio()).contains(new Spread(2, 1, 3));
        assertThat(TextReport.of(Part.PEERS, List.of(COST))).contains("2.00 (1.00-3.00) x few, 8.00 (1.00-10.00)");
    }

    @Test
    void theJsonHoldsEachRoundOfAFigureAndOfItsBaseline() {
        assertThat(JsonReport.of(Map.of(), List.of(), "[]", Map.of(Part.PEERS, List.of(COST))))
                .contains("\"peers\": [", "[2.0000, 30.0000, 8.0000]", "[1.0000, 10.0000, 8.0000]");
    }

    @Test
    void thePlotShowsHeadlinesOnlyAndColoursAMiss() {
        String orange = "#f0a050";
        assertThat(RatioPlot.svg(List.of(COST, COST.atMost(2, "met"))))
                .containsOnlyOnce("2.00")
                .doesNotContain(orange);
        assertThat(RatioPlot.svg(List.of(COST.atMost(1.5, "missed")))).contains(orange);
        assertThat(RatioPlot.svg(List.of(COST.atLeast(2.5, "missed")))).contains(orange);
    }

    @Test
    void everyOtherRoundRunsBackwards() throws IOException {
        AtomicInteger turn = new AtomicInteger();
        assertThat(Rounds.<Integer>interleave(3, List.of(turn::incrementAndGet, turn::incrementAndGet)))
                .containsExactly(List.of(1, 4, 5), List.of(2, 3, 6));
    }

    @Test
    void aThreadDumpGivesEachThreadsAllocationInBytes() {
        String dump = """
                "lnet-loop-0" #31 [77] prio=5 cpu=9.10ms elapsed=2.00s allocated=812K defined_classes=3 tid=0x1 runnable
                "main" #1 [70] prio=5 cpu=900.00ms elapsed=3.00s allocated=130M defined_classes=900 tid=0x2 waiting
                "GC Thread#0" os_prio=0 cpu=1.00ms elapsed=3.00s tid=0x3 nid=71 runnable
                """;
        assertThat(Jvm.parseAllocated(dump)).isEqualTo(Map.of("lnet-loop-0", 812L << 10, "main", 130L << 20));
    }
}
