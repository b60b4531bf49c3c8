package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumaNodesTest {
    @TempDir
    Path sys;

    @Test
    void onlyTheNodesWithProcessorsOfTheCpuSetCount() throws IOException {
        write("devices/system/node/online", "0,2-4");
        write("devices/system/node/node0/cpulist", "0-3,16-19");
        write("devices/system/node/node2/cpulist", "4-7");
        write("devices/system/node/node3/cpulist", "8-15");
        write("devices/system/node/node4/cpulist", "");

        assertThat(new NumaNodes(sys).cpusByNodeWithin(List.of(3, 8, 9, 16)))
                .isEqualTo(Map.of(0, List.of(3, 16), 3, List.of(8, 9)));
    }

    @ParameterizedTest
    @CsvSource({"eth0, 0", "eth1, 1", "near, 1", "near.7, 1", "spread, -1", "standby, 0", "dummy, -1"})
    void aDeviceIsWhereItsPortsAre(String device, int node) throws IOException {
        write("class/net/eth0/device/numa_node", "0");
        write("class/net/eth1/device/numa_node", "1");
        write("class/net/eth2/device/numa_node", "1");
        stack("near", "eth1", "eth2");
        stack("near.7", "near");
        stack("spread", "eth0", "eth1");
        stack("standby", "eth0", "eth1");
        write("class/net/standby/bonding/active_slave", "eth0");
        stack("dummy");

        assertThat(new NumaNodes(sys).ofDevice(device)).isEqualTo(node);
    }

    private void stack(String upper, String... lower) throws IOException {
        Path directory = Files.createDirectories(sys.resolve("class/net/" + upper));
        for (String each : lower) {
            Files.createSymbolicLink(directory.resolve("lower_" + each), Path.of("..", each));
        }
    }

    private void write(String file, String line) throws IOException {
        Files.createDirectories(sys.resolve(file).getParent());
        Files.writeString(sys.resolve(file), line + "\n");
    }
}
