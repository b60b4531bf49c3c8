package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RatioPlotTest {
    @Test
    void thePlotShowsHeadlinesOnlyAndColoursAMiss() {
        String orange = "#f0a050";
        assertThat(RatioPlot.svg(List.of(Results.COST, Results.COST.atMost(2, "met"))))
                .containsOnlyOnce("2.00 (max 2.00)")
                .doesNotContain(orange);
        assertThat(RatioPlot.svg(List.of(Results.COST.atMost(1.5, "missed")))).contains(orange);
        assertThat(RatioPlot.svg(List.of(Results.COST.atLeast(2.5, "missed")))).contains(orange);
    }
}
