package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ProbeTest {
    private static final Duration WAIT = Duration.ofMillis(30);

    private final CompletableFuture<Void> answer = new CompletableFuture<>();
    private final Probe probe = Probe.start(() -> answer);

    @Test
    void anUnansweredRequestIsAStallAndIsLostUntilItsAnswerComes() {
        probe.stop();
        Waits.pause(WAIT);
        assertThat(probe.longestWait()).isGreaterThanOrEqualTo(WAIT);
        assertThat(probe.lost()).isOne();
        answer.complete(null);
        assertThat(probe.longestWait()).isGreaterThanOrEqualTo(WAIT);
        assertThat(probe.lost()).isZero();
    }

    @Test
    void aFailedRequestIsLost() {
        probe.stop();
        answer.completeExceptionally(new Failure("refused"));
        assertThat(probe.isWaiting()).isFalse();
        assertThat(probe.lost()).isOne();
    }
}
