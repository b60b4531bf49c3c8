package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.internal.config.ConfigSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SysctlsTest {
    private static final String FIRST = "net.ipv4.neigh.default.gc_thresh1";

    private Path limits;
    private Sysctls host;

    @BeforeEach
    void fill(@TempDir Path root) throws IOException {
        limits = Files.createDirectories(root.resolve("net/ipv4/neigh/default"));
        Files.writeString(limits.resolve("gc_thresh1"), "128\n");
        Files.writeString(limits.resolve("gc_thresh2"), "512\n");
        Files.writeString(limits.resolve("gc_thresh3"), "65536\n");
        host = new Sysctls(root);
    }

    @Test
    void limitsAreRaisedOnceAndNeverLowered() {
        assertThat(host.raiseNeighbourLimits())
                .containsExactly(FIRST + " = 1024 (was 128)", "net.ipv4.neigh.default.gc_thresh2 = 2048 (was 512)");
        assertThat(limits.resolve("gc_thresh3")).hasContent("65536");
        assertThat(host.raiseNeighbourLimits()).isEmpty();
    }

    @Test
    void aFileSetsWhatItSays() {
        host.apply(new ConfigSource("site", "# small\n\n " + FIRST + " = 64\n"));

        assertThat(limits.resolve("gc_thresh1")).hasContent("64");
    }

    @Test
    void aFileWithABadLineOrAnUnknownKeyChangesNothing() {
        assertThatThrownBy(() -> host.apply(new ConfigSource("site", FIRST + "=64\nvm.swappiness=1\n")))
                .hasMessage("site:2: expected net.KEY = VALUE");
        assertThatThrownBy(() -> host.apply(new ConfigSource("site", FIRST + "=64\nnet.ipv4.nothing=1\n")))
                .hasMessageStartingWith("there is no setting net.ipv4.nothing");
        assertThat(limits.resolve("gc_thresh1")).hasContent("128");
    }
}
