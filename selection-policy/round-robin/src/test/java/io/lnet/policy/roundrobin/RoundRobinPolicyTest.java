package io.lnet.policy.roundrobin;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.Selector;
import io.lnet.api.policy.Signals;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoundRobinPolicyTest {
    private static final Signals A = Signals.idle("10.0.0.1@tcp");
    private static final Signals B = Signals.idle("10.0.0.2@tcp");
    private static final Signals C = Signals.idle("10.0.0.3@tcp");

    private final RoundRobinPolicy policy = new RoundRobinPolicy();
    private final Selector selector = policy.newSelector();

    private List<Integer> sixChoices(SampleCandidates rails) {
        return Stream.generate(() -> rails.send(selector, 1).index()).limit(6).toList();
    }

    @Test
    void takesEvenTurnsWhateverTheLoadAndTheDevice() {
        assertThat(sixChoices(SampleCandidates.of(A.plusQueued(300, 1 << 30), B.withDevice(32, 100), C)))
                .containsExactly(0, 1, 2, 0, 1, 2);
    }

    @Test
    void passesOverTheLessHealthy() {
        assertThat(sixChoices(SampleCandidates.of(A, B.withStanding(900, 0, true), C)))
                .containsExactly(0, 2, 0, 2, 0, 2);
    }

    @Test
    void keepsToTheBestUdspPriority() {
        assertThat(sixChoices(SampleCandidates.of(A, B.withStanding(1000, 5, false), C)))
                .containsOnly(1);
    }

    @Test
    void aRunningSelectorTakesLongerTurnsAndDropsThemWithTheSetting() {
        SampleCandidates rails = SampleCandidates.of(A, B);
        policy.configure(Map.of("messages_per_turn", 3, "service.pid", RoundRobinPolicy.PID));
        assertThat(sixChoices(rails)).containsExactly(0, 0, 0, 1, 1, 1);

        policy.configure(Map.of());
        assertThat(sixChoices(rails)).containsExactly(0, 1, 0, 1, 0, 1);
    }

    @Test
    void aBadValueOrAnUnknownKeyChangesNothing() {
        policy.configure(Map.of("messages_per_turn", "3"));
        policy.configure(Map.of("messages_per_turn", "0"));
        policy.configure(Map.of("messages_per_turn", "2", "mesages_per_turn", "2"));

        assertThat(sixChoices(SampleCandidates.of(A, B))).containsExactly(0, 0, 0, 1, 1, 1);
    }
}
