package io.lnet.policy.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.Selector;
import io.lnet.api.policy.Signals;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdaptivePolicyTest {
    private static final int MIB = 1 << 20;
    private static final long MS = 1_000_000;

    private final AdaptivePolicy policy = new AdaptivePolicy();
    private final Selector selector = policy.newSelector();
    private final SampleCandidates rails =
            SampleCandidates.of(Signals.idle("10.0.0.1@tcp"), Signals.idle("10.0.0.2@tcp"));

    /** Sends one message at a time, each taking its rail's time, and returns how many the second rail got. */
    private int secondRailGets(int messages, int bytes, long firstNs, long secondNs) {
        int second = 0;
        for (int i = 0; i < messages; i++) {
            SampleCandidates.Send send = rails.send(selector, bytes);
            rails.advance(send.index() == 0 ? firstNs : secondNs);
            rails.complete(selector, send, HealthStatus.OK);
            second += send.index();
        }
        return second;
    }

    private int secondRailGetsOfBurst(int messages) {
        return IntStream.range(0, messages)
                .map(i -> rails.send(selector, MIB).index())
                .sum();
    }

    @Test
    void sharesEvenlyBetweenRailsOfMuchTheSameSpeed() {
        assertThat(secondRailGets(1000, MIB, MS, 2 * MS)).isEqualTo(500);
    }

    @Test
    void spreadsABurstBeforeItHasMeasuredAnything() {
        assertThat(secondRailGetsOfBurst(10)).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4096, MIB})
    void onlyProbesARailThatIsTenTimesSlower(int bytes) {
        secondRailGets(500, bytes, MS, 10 * MS);

        assertThat(secondRailGets(1000, bytes, MS, 10 * MS)).isBetween(1, 5);
        assertThat(policy.describe(rails.notes(1))).startsWith("slow: ");
    }

    @Test
    void aRailThatRecoversWinsItsShareBack() {
        secondRailGets(500, MIB, MS, 10 * MS);
        secondRailGets(2000, MIB, MS, MS);

        assertThat(secondRailGets(100, MIB, MS, MS)).isEqualTo(50);
    }

    @Test
    void aSlowRailTakesWhatWouldWaitEvenLongerOnTheFastOne() {
        secondRailGets(100, MIB, MS, 10 * MS);

        assertThat(secondRailGetsOfBurst(40)).isZero();
        assertThat(secondRailGetsOfBurst(110)).isBetween(9, 11);
    }

    @Test
    void aRailThatEndsNoSendIsLeftAlone() {
        secondRailGets(100, MIB, MS, MS);
        int stopped = rails.send(selector, MIB).index();
        rails.advance(100 * MS);

        assertThat(secondRailGetsOfBurst(20)).isEqualTo(stopped == 0 ? 20 : 0);
    }

    @Test
    void failingQuicklyDoesNotMakeARailFast() {
        secondRailGets(100, MIB, MS, 10 * MS);
        for (int i = 0; i < 20; i++) {
            rails.advance(1000 * MS);
            rails.complete(selector, rails.send(selector, MIB), HealthStatus.REMOTE_DROPPED);
        }
        assertThat(secondRailGetsOfBurst(20)).isZero();
    }

    @Test
    void healthOutranksSpeed() {
        SampleCandidates unequal = SampleCandidates.of(
                Signals.idle("10.0.0.1@tcp").withStanding(900, 0, true),
                Signals.idle("10.0.0.2@tcp").plusQueued(100, 100L * MIB));

        assertThat(selector.select(unequal)).isEqualTo(1);
    }

    @Test
    void aRunningSelectorTakesANewSlowFactor() {
        secondRailGets(100, MIB, MS, 10 * MS);
        policy.configure(Map.of("slow_factor", "20"));

        assertThat(secondRailGets(100, MIB, MS, 10 * MS)).isEqualTo(50);
    }
}
