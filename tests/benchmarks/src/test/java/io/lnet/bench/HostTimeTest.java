package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HostTimeTest {
    private static final HostTime START = HostTime.parse("cpu  100 0 100 100 0 0 0 40 0 0");

    @Test
    void stealIsAShareOfTheTicksBetweenTwoReadingsWithGuestsCountedOnce() {
        HostTime end = HostTime.parse("cpu  200 10 120 130 5 5 20 50 70 10");

        assertThat(end.percentStolenSince(START)).isEqualTo(5.0);
    }

    @Test
    void withinOneTickNothingIsStolen() {
        assertThat(START.percentStolenSince(START)).isZero();
    }
}
