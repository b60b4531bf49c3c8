package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.io.Placement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionVectorsTest {
    private static final Placement.Loop FIRST = new Placement.Loop(0, List.of(0, 1));
    private static final Placement.Loop SECOND = new Placement.Loop(1, List.of(2, 3));
    private static final Placement PLACEMENT = new Placement(List.of(FIRST, SECOND, SECOND, SECOND), Map.of());

    @TempDir
    Path root;

    @Test
    void aLoopGetsAVectorWhoseInterruptGoesToItsNode() throws IOException {
        interrupt(40, "mlx5_async0@pci:0000:3b:00.0", "2");
        for (int vector = 0; vector < 4; vector++) {
            interrupt(41 + vector, "mlx5_comp" + vector + "@pci:0000:3b:00.0", Integer.toString((vector + 2) % 4));
        }

        assertThat(vectors(PLACEMENT)).containsExactly(2, 0, 1, 0);
    }

    @Test
    void whereTheDriverDoesNotSayEachNodesLoopsTakeTheFirstVectors() {
        assertThat(vectors(PLACEMENT)).containsExactly(0, 0, 1, 2);
        assertThat(vectors(Placement.NONE)).containsExactly(0, 1, 2, 3);
    }

    private int[] vectors(Placement placement) {
        return IntStream.range(0, 4)
                .map(loop -> CompletionVectors.choose(root, "mlx5_0", 4, placement, loop))
                .toArray();
    }

    private void interrupt(int number, String handler, String cpus) throws IOException {
        Files.createDirectories(root.resolve("sys/class/infiniband/mlx5_0/device/msi_irqs/" + number));
        Files.createDirectories(root.resolve("proc/irq/" + number + "/" + handler));
        Files.writeString(root.resolve("proc/irq/" + number + "/smp_affinity_list"), cpus + "\n");
    }
}
