package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FigureTest {
    @Test
    void aRatioIsTakenWithinEachRound() {
        assertThat(Results.COST.ratio()).contains(new Spread(2, 1, 3));
    }
}
