package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestbedTest {
    @Test
    void everythingStopsLatestFirstEvenIfOnePartFails() throws IOException {
        List<String> stopped = new ArrayList<>();
        Testbed testbed = new Testbed();
        Path directory = testbed.newDirectory("part-");
        testbed.<AutoCloseable>start(() -> () -> stopped.add("first"));
        testbed.<AutoCloseable>start(() -> () -> {
            stopped.add("second");
            throw new IOException("stuck");
        });
        assertThatThrownBy(testbed::close).hasMessage("cannot stop cleanly: stuck");
        assertThat(stopped).containsExactly("second", "first");
        assertThat(directory.getParent()).doesNotExist();
    }

    @Test
    void aProcessThatEndsEarlyIsReportedWithItsLastWords() throws IOException {
        try (Testbed testbed = new Testbed()) {
            Path output = testbed.newDirectory("child-").resolve("out");
            Child child = testbed.start(
                    () -> new Child("sh", new ProcessBuilder("sh", "-c", "echo no port; exit 3"), output));
            assertThatThrownBy(() -> child.awaitReady(() -> false)).hasMessage("sh ended with status 3\n  no port");
        }
    }

    @Test
    void theBaselinesTrafficCrossesHaProxy() throws IOException {
        assumeTrue(HaProxy.find().isPresent(), "haproxy is not installed");
        try (Testbed testbed = new Testbed()) {
            Contender path = HaProxy.find()
                    .orElseThrow()
                    .start(testbed, new Tuning(1, 1, 8), HaProxy.Mode.SPLICE, HaProxy.Threads.ONE, 1)
                    .getFirst();
            Workload workload = Workload.of(Operation.MIXED, 256, Header.MTU).withCount(8);
            assertThat(path.measure(workload).report().messages()).isEqualTo(8);
            path.relay().close();
            assertThatThrownBy(() -> path.client().send(path.server(), workload))
                    .hasMessageContaining("FAILED=1");
        }
    }
}
