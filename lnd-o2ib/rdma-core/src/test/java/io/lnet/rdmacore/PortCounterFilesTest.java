package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.verbs.PortCounters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortCounterFilesTest {
    @TempDir
    Path device;

    private void write(int port, String packets, String errors) throws IOException {
        Path counters = Files.createDirectories(device.resolve("ports/" + port + "/counters"));
        Files.writeString(counters.resolve("port_rcv_packets"), packets + "\n");
        Files.writeString(counters.resolve("port_rcv_errors"), errors + "\n");
    }

    @Test
    void eachPortHasItsOwnCounters() throws IOException {
        write(1, "801977655075", "0");
        write(2, "12", "7");

        assertThat(PortCounterFiles.read(device, 1)).isEqualTo(new PortCounters(801_977_655_075L, 0));
        assertThat(PortCounterFiles.read(device, 2)).isEqualTo(new PortCounters(12, 7));
    }

    @Test
    void aPortWithoutCountersHasNone() throws IOException {
        write(1, "N/A (no PMA)", "N/A (no PMA)");

        assertThat(PortCounterFiles.read(device, 1)).isNull();
        assertThat(PortCounterFiles.read(device, 2)).isNull();
    }
}
