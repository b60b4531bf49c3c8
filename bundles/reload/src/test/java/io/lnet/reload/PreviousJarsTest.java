package io.lnet.reload;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreviousJarsTest {
    @TempDir
    Path directory;

    private Instant now = Instant.ofEpochSecond(1_800_000_000);

    @Test
    void aProbationOutlastsARestartAndEndsByTheClock() throws IOException {
        Files.writeString(
                directory.resolve("tcp.txt"),
                "version 1\nprevious 1.0.0\nsuccessor 2.0.0\nprobation_ends 1800000060\n");
        PreviousJars jars = new PreviousJars(directory, new Disk(), () -> now);
        PreviousJars.Note note = jars.find(NetType.TCP).orElseThrow();

        assertThat(jars.probationLeft(note)).isEqualTo(Duration.ofMinutes(1));
        now = now.plusSeconds(61);
        assertThat(jars.probationLeft(note)).isZero();
    }

    @Test
    void aDamagedNoteLeavesNoWayBack() throws IOException {
        Files.writeString(directory.resolve("tcp.txt"), "version 1\nprevious 1.0");

        assertThat(new PreviousJars(directory, new Disk(), () -> now).find(NetType.TCP))
                .isEmpty();
    }
}
