package io.lnet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulateTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private int simulate(String arguments) {
        return Simulate.run(
                List.of(arguments.split(" ", -1)),
                new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8));
    }

    @Test
    void aReplayPrintsTheTraceWithTheNodesOwnLog() {
        assertThat(simulate("5")).isZero();
        assertThat(out.toString(StandardCharsets.UTF_8))
                .containsSubsequence("end1 has", "INFO NI", "send #0", "faults have stopped", "Seed 5 passed");
    }

    @Test
    void aRangeIncludesBothEnds() {
        assertThat(simulate("--seeds 3..5")).isZero();
        assertThat(out.toString(StandardCharsets.UTF_8)).startsWith("Seeds 3..5: 0 failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x", "-1", "1 2", "--seeds", "--seeds 5..3", "--seeds 1..", "99999999999999999999"})
    void anythingElseIsRefusedWithTheUsage(String arguments) {
        assertThat(simulate(arguments)).isEqualTo(2);
        assertThat(err.toString(StandardCharsets.UTF_8)).contains("'" + arguments + "' is neither", "Usage:");
    }
}
