package io.lnet.lnetctl.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessConsoleTest {
    @TempDir
    Path directory;

    @Test
    void aReplacedFileKeepsItsModeAndItsLinks() throws IOException {
        Path file = Files.writeString(directory.resolve("lnet.conf"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        String link = Files.createSymbolicLink(directory.resolve("link"), file).toString();

        new ProcessConsole(List.of("config", "sa", link), false).write(link, "new");

        assertThat(file).hasContent("new");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("lnet.conf", "link");
    }

    @Test
    void onlyAFileThatTheCommandNamesForThatUseIsOpened() throws IOException {
        String named = Files.writeString(directory.resolve("named"), "a").toString();
        String other = Files.writeString(directory.resolve("other"), "b").toString();
        Console console = new ProcessConsole(List.of("import", named), false);

        assertThat(console.read(named)).containsExactly('a');
        assertThatIOException().isThrownBy(() -> console.read(other)).withMessageContaining("does not name");
        assertThatIOException().isThrownBy(() -> console.write(named, "")).withMessageContaining("does not name");
    }
}
