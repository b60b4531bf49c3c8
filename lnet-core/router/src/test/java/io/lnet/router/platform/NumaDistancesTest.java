package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NumaDistancesTest {
    @TempDir
    Path nodes;

    private void node(int number, String distances) throws IOException {
        Files.writeString(Files.createDirectory(nodes.resolve("node" + number)).resolve("distance"), distances + "\n");
    }

    @Test
    void columnsFollowTheNodesInNumericOrderAcrossGaps() throws IOException {
        node(0, "10 21 32");
        node(2, "21 10 28");
        node(10, "33 28 10");
        Files.writeString(nodes.resolve("online"), "0,2,10\n");
        NumaDistances distances = new NumaDistances(nodes);

        assertThat(List.of(distances.between(0, 2), distances.between(0, 10), distances.between(10, 0)))
                .containsExactly(21, 32, 33);
        assertThat(List.of(distances.between(0, 1), distances.between(-1, 0), distances.between(0, 11)))
                .containsOnly(0);
    }

    @Test
    void knowsNothingOnAKernelWithoutNuma() {
        assertThat(new NumaDistances(nodes.resolve("absent")).between(0, 0)).isZero();
    }
}
