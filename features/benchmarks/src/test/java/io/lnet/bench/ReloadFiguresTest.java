package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReloadFiguresTest {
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

    @Test
    void oneMoreClassLoaderIsALeakButAFewMoreKilobytesAreNot() {
        Footprint start = new Footprint(40, 30, 100, 20_000, 50_000, 15_000, 300_000);

        assertThat(new Footprint(40, 31, 101, 20_500, 50_000, 15_500, 400_000).grownSince(start, 100))
                .isEmpty();
        assertThat(new Footprint(41, 30, 200, 30_000, 50_000, 15_000, 300_000).grownSince(start, 100))
                .containsExactly("class loaders", "descriptors", "metaspace");
    }
}
