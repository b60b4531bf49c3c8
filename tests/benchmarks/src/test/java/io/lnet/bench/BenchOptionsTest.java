package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.EnumSet;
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
                .isEqualTo(new BenchOptions(true, EnumSet.complementOf(EnumSet.of(Part.GUEST)), file, null, null));
    }

    @Test
    void namedPartsRunAloneAndInTheirOwnOrder() {
        assertThat(BenchOptions.parse(List.of("--guest", "--idle", "--relay")).parts())
                .containsExactly(Part.RELAY, Part.IDLE, Part.GUEST);
        assertThatThrownBy(() -> BenchOptions.parse(
                        List.of("--idle", "--plot", directory.resolve("a.svg").toString())))
                .hasMessage("--plot draws the reloads, so it needs --reload");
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
