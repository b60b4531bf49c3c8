package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoadMeterTest {
    private static final long TENTH_NS = LoadMeter.WINDOW_NS / 10;

    private final LoadMeter meter = new LoadMeter();

    @Test
    void itGivesTheLastWindowsShareOfWorkUntilTheLoopHasSleptThroughOne() {
        meter.worked(0, 3 * TENTH_NS);
        meter.worked(6 * TENTH_NS, 10 * TENTH_NS);

        assertThat(meter.percent(15 * TENTH_NS)).isEqualTo(70);
        assertThat(meter.percent(31 * TENTH_NS)).isZero();
    }

    @Test
    void aLoopThatIsStuckInOneTurnIsFullyBusy() {
        meter.worked(9 * TENTH_NS, 10 * TENTH_NS);
        meter.woke();

        assertThat(meter.percent(31 * TENTH_NS)).isEqualTo(100);
    }
}
