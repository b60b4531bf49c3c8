package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuzzTest {
    private static final List<Targets> GUIDED =
            List.of(Targets.MPA, Targets.DDP, Targets.PING, Targets.RPC, Targets.CONTROL);

    /** Seeds that the product refused would leave the fuzzer at the first check. */
    @ParameterizedTest
    @EnumSource
    void everySeedIsAcceptedAndAnEmptyInputIsNot(Targets target) {
        List<byte[]> seeds = target.seeds();

        assertThat(seeds).isNotEmpty();
        assertThat(IntStream.range(0, seeds.size()).filter(i -> !target.accepts(seeds.get(i))))
                .as("the numbers of the refused seeds")
                .isEmpty();
        assertThat(target.accepts(new byte[0])).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void noEarlierFindingComesBack(Targets target) {
        for (byte[] finding : target.findings()) {
            assertThatNoException().isThrownBy(() -> target.accepts(finding));
        }
    }

    /** The targets share one run, since Jazzer takes seconds to start. */
    @Test
    void aShortGuidedRunFindsNoFault(@TempDir Path directory) throws IOException, InterruptedException {
        Process jazzer = Fuzzer.command(GUIDED, directory, "-seed=988", "-reload=0", "-runs=2000")
                .redirectErrorStream(true)
                .start();
        String output = new String(jazzer.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(jazzer.waitFor()).as(output).isZero();
        assertThat(output)
                .contains("Instrumented io.lnet.iwarp.Receiver ", "Done 2000 runs")
                .doesNotContain("Failed to instrument");
        assertThat(directory.resolve("corpus"))
                .as("inputs that reached new code")
                .isNotEmptyDirectory();
    }
}
