package io.lnet.policy.healthcredits;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Choice;
import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.Selector;
import io.lnet.api.policy.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class HealthCreditsPolicyTest {
    private static final Signals FIRST = Signals.idle("10.0.0.1@tcp");
    private static final Signals SECOND = Signals.idle("10.0.0.2@tcp");

    private final HealthCreditsPolicy policy = new HealthCreditsPolicy();

    /** The rule as it is spoken: strike out the losers of each test in turn. */
    private static List<Signals> winnersByTheRule(List<Signals> all) {
        List<Signals> left = all.stream().filter(ni -> !ni.fatal()).toList();
        left = withMost(left, Signals::health);
        left = withMost(left, ni -> -ni.priority());
        left = withMost(left, ni -> ni.preferred() ? 1 : 0);
        left = withMost(left, ni -> -ni.numaDistance());
        left = withMost(left, Signals::availableCredits);
        return withMost(left, ni -> -ni.lastUse());
    }

    private static List<Signals> withMost(List<Signals> nis, ToLongFunction<Signals> merit) {
        long most = nis.stream().mapToLong(merit).max().orElseThrow();
        return nis.stream().filter(ni -> merit.applyAsLong(ni) == most).toList();
    }

    /** Few values for each signal, so that ties reach the last test. */
    @Provide
    Arbitrary<List<Signals>> interfaces() {
        return Combinators.combine(
                        Arbitraries.of(0, 900, 1000, 1000),
                        Arbitraries.of(true, false),
                        Arbitraries.of(0L, 1L << 31, Candidates.UNSET_PRIORITY),
                        Arbitraries.of(true, false),
                        Arbitraries.of(10, 21),
                        Arbitraries.of(-3, 0, 8),
                        Arbitraries.longs().between(0, 50),
                        Arbitraries.integers().between(0, 1 << 20))
                .as((health, fatal, priority, preferred, distance, credits, lastUse, ignored) -> new Signals(
                        FIRST.nid(),
                        health,
                        fatal,
                        priority,
                        preferred,
                        distance,
                        ignored,
                        credits,
                        8 - credits,
                        ignored,
                        lastUse))
                .list()
                .ofMinSize(2)
                .ofMaxSize(60)
                .filter(nis -> nis.stream().anyMatch(ni -> !ni.fatal()));
    }

    @Property(seed = "988", tries = 2000)
    void choosesWhatTheRuleChooses(@ForAll("interfaces") List<Signals> nis) {
        int index = policy.newSelector().select(new SampleCandidates(Choice.LOCAL_NI, nis));

        assertThat(nis.get(index)).isIn(winnersByTheRule(nis));
    }

    @Test
    void tiesRotate() {
        SampleCandidates rails = SampleCandidates.of(FIRST, SECOND, Signals.idle("10.0.0.3@tcp"));
        Selector selector = policy.newSelector();
        List<Integer> chosen = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            SampleCandidates.Send send = rails.send(selector, 1);
            rails.complete(selector, send, HealthStatus.OK);
            chosen.add(send.index());
        }
        assertThat(chosen).containsExactly(0, 1, 2, 0, 1, 2);
    }

    @Test
    void aRunningSelectorStopsPreferringTheNearDeviceWhenToldTo() {
        SampleCandidates rails = SampleCandidates.of(FIRST.plusQueued(1, 1), SECOND.withDevice(21, 0));
        Selector selector = policy.newSelector();
        assertThat(selector.select(rails)).isEqualTo(0);

        policy.configure(Map.of("use_numa", "false"));
        assertThat(selector.select(rails)).isEqualTo(1);
    }
}
