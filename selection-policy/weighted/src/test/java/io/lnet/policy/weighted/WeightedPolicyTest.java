package io.lnet.policy.weighted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.Selector;
import io.lnet.api.policy.Signals;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WeightedPolicyTest {
    private static final Signals FAST = Signals.idle("10.0.0.1@tcp").withDevice(10, 100_000);
    private static final Signals SLOW = Signals.idle("10.0.0.2@tcp").withDevice(10, 25_000);
    private static final Signals UNKNOWN = Signals.idle("10.0.1.3@tcp");

    private final WeightedPolicy policy = new WeightedPolicy();
    private final Selector selector = policy.newSelector();

    private int[] counts(int messages, Signals... offered) {
        SampleCandidates rails = SampleCandidates.of(offered);
        int[] counts = new int[offered.length];
        for (int i = 0; i < messages; i++) {
            counts[rails.send(selector, 0).index()]++;
        }
        return counts;
    }

    @Test
    void sharesByLinkSpeedAndCountsAnUnknownSpeedAsTheSlowest() {
        assertThat(counts(600, FAST, SLOW, UNKNOWN)).containsExactly(400, 100, 100);
    }

    @Test
    void sharesEvenlyWhenNoSpeedIsKnown() {
        assertThat(counts(10, UNKNOWN, Signals.idle("10.0.1.4@tcp"))).containsExactly(5, 5);
    }

    @Test
    void interleavesTheTurns() {
        assertThat(counts(5, FAST, SLOW)).containsExactly(4, 1);
    }

    @Test
    void passesOverTheLessHealthyHoweverFast() {
        assertThat(counts(10, FAST.withStanding(900, 0, true), SLOW, UNKNOWN)).containsExactly(0, 5, 5);
    }

    @Test
    void configuredWeightsReplaceTheSpeedsInARunningSelector() {
        policy.configure(Map.of("weights", " 10.0.0.2@tcp=5  10.0.0.[1,2]@tcp=2"));

        assertThat(counts(80, FAST, SLOW, UNKNOWN)).containsExactly(20, 50, 10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"10.0.0.1@tcp", "10.0.0.1@tcp=0", "10.0.0.1@tcp=x", "10.0.1@tcp=2", "=", "*@tcp=1,*@o2ib=2"})
    void badWeightsChangeNothing(String weights) {
        policy.configure(Map.of("weights", "10.0.0.2@tcp=3"));
        policy.configure(Map.of("weights", weights));

        assertThat(counts(40, FAST, SLOW)).containsExactly(10, 30);
    }

    @Property(seed = "988")
    void bytesStayWithinOneMessageOfTheirShareWhateverTheSizes(@ForAll List<@IntRange(max = 1 << 20) Integer> sizes) {
        SampleCandidates rails = SampleCandidates.of(FAST, SLOW);
        sizes.forEach(size -> rails.send(selector, size));

        double fair = (rails.queuedBytes(0) + rails.queuedBytes(1)) / 5.0;
        assertThat((double) rails.queuedBytes(1)).isCloseTo(fair, within((1 << 20) + 128.0 * sizes.size()));
    }
}
