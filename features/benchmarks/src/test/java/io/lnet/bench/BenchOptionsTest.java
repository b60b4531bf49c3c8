package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchOptionsTest {
    @TempDir
    Path directory;

    @Test
    void bothOptionsAreRead() {
        Path file = directory.resolve("figures.json");
        assertThat(BenchOptions.parse(List.of("--json", file.toString(), "--short")))
                .isEqualTo(new BenchOptions(true, false, false, file, null));
    }

    @Test
    void mistakesAreRefusedBeforeAnythingIsMeasured() {
        Path astray = directory.resolve("missing/figures.json");
        assertThatThrownBy(() -> BenchOptions.parse(List.of("--json", astray.toString())))
                .hasMessage("cannot write to " + astray);
        assertThatThrownBy(() -> BenchOptions.parse(List.of("--json", "--short")))
                .hasMessage("--json needs a file");
        assertThatThrownBy(() -> BenchOptions.parse(List.of("--plot"))).hasMessage("--plot needs a file");
        assertThatThrownBy(() -> BenchOptions.parse(List.of("--fast"))).hasMessage("unknown argument '--fast'");
    }
}
