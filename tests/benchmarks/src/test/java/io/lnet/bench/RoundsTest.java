package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RoundsTest {
    @Test
    void everyOtherRoundRunsBackwards() throws IOException {
        AtomicInteger turn = new AtomicInteger();
        assertThat(Rounds.<Integer>interleave(3, List.of(turn::incrementAndGet, turn::incrementAndGet)))
                .containsExactly(List.of(1, 4, 5), List.of(2, 3, 6));
    }
}
