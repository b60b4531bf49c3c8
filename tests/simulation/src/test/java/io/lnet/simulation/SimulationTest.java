package io.lnet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.testkit.sim.RecycledMemory;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class SimulationTest {
    private static final int FIXED_SEEDS = 400;

    private final RecycledMemory memory = new RecycledMemory();

    @AfterEach
    void freeMemory() {
        memory.close();
    }

    private Outcome passing(long seed) {
        Outcome outcome = Simulation.run(seed, memory, null);
        if (outcome.violation() != null) {
            throw new AssertionError("replay with ./run simulate " + seed, outcome.violation());
        }
        return outcome;
    }

    @Test
    void theFixedSeedsKeepEveryInvariantAndMeetEveryDisturbance() {
        List<Outcome> outcomes =
                LongStream.rangeClosed(1, FIXED_SEEDS).mapToObj(this::passing).toList();

        assertThat(outcomes.stream().flatMap(outcome -> outcome.disturbances().stream()))
                .contains(Disturbance.values());
        int messages = outcomes.stream().mapToInt(Outcome::messages).sum();
        assertThat(messages).isGreaterThan(20 * FIXED_SEEDS);
        assertThat(outcomes.stream().mapToInt(Outcome::failed).sum()).isBetween(messages / 100, messages / 2);
    }

    @ParameterizedTest(name = "seed {0}: {1}")
    @CsvFileSource(resources = "kept-seeds.csv", delimiter = '|')
    void aSeedThatFoundABugKeepsEveryInvariant(long seed, String bug) {
        assertThat(passing(seed).messages()).as(bug).isPositive();
    }

    @Test
    void aSeedAlwaysGivesTheSameTraceWhateverRanBeforeAndWhetherOrNotItIsPrinted() {
        List<Long> first = LongStream.range(0, 40)
                .mapToObj(seed -> passing(seed).traceHash())
                .toList();
        assertThat(first).doesNotHaveDuplicates();

        PrintStream nowhere = new PrintStream(new ByteArrayOutputStream(), false, StandardCharsets.UTF_8);
        for (int seed = first.size() - 1; seed >= 0; seed--) {
            assertThat(Simulation.run(seed, memory, nowhere).traceHash())
                    .as("seed %d", seed)
                    .isEqualTo(first.get(seed));
        }
    }
}
