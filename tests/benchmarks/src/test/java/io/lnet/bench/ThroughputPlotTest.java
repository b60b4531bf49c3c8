package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ThroughputPlotTest {
    @Test
    void thePlotScalesItsPointsAndMarksToItsAxes() {
        ThroughputPlot plot = new ThroughputPlot();
        plot.add(1_000_000_000, 100_000_000);
        plot.mark("tcp");
        plot.add(1_000_000_000, 50_000_000);

        assertThat(plot.svg())
                .contains("points=\"420.0,50.0 780.0,160.0 \"", "M420.0 50v220", ">tcp<", ">100<")
                .doesNotContain(">120<");
    }
}
