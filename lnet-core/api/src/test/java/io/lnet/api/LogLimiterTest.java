package io.lnet.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogLimiterTest {
    @Test
    void aFloodGivesABurstAndThenOneLineForEachIntervalThatCountsTheRest() {
        LogLimiter limiter = new LogLimiter();
        assertThat(IntStream.range(0, 1000).filter(i -> limiter.allows(0)).count())
                .isEqualTo(20);
        long laterNs = TimeUnit.SECONDS.toNanos(5);
        assertThat(limiter.allows(laterNs)).isTrue();
        assertThat(limiter.suppressedNote()).contains("980");
        assertThat(limiter.allows(laterNs)).isFalse();
    }
}
