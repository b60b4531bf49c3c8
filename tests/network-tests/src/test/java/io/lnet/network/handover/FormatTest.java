package io.lnet.network.handover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pins the keys and types of each format. The file of a version never changes: a new version gets a new file. */
class FormatTest {
    /** These lists hold the same kind of node. */
    private static final String TRANSMIT_LISTS = "lane[\\w.]*\\.(awaitingConnection|awaitingAck|queue|waiting"
            + "|uncredited|credited|unreserved|active|awaitingFlush)\\.";

    private final Shapes shapes = new Shapes();

    @ParameterizedTest
    @EnumSource
    void theKeysAreThoseOfTheVersionWritten(Kind kind) throws IOException {
        reloadThroughAHandshakeAndTraffic(kind);
        if (kind == Kind.O2IB) {
            reloadWhileDraining();
        }
        Set<String> keys = new TreeSet<>();
        shapes.keys.forEach(key -> keys.add(key.replaceFirst(TRANSMIT_LISTS, "transmit.")));
        List<String> versions = keys.stream()
                .filter(key -> key.contains(".version "))
                .map(key -> key.replaceAll(".* ", ""))
                .distinct()
                .toList();
        assertThat(versions).hasSize(1);

        try (InputStream pinned = getClass().getResourceAsStream(kind.label() + "-" + versions.getFirst() + ".txt")) {
            assertThat(pinned)
                    .as("a file for these keys:%n%s%n", String.join("\n", keys))
                    .isNotNull();
            assertThat(keys)
                    .as("a changed format needs a new version, with these keys:%n%s%n", String.join("\n", keys))
                    .containsExactlyInAnyOrderElementsOf(
                            new String(pinned.readAllBytes(), UTF_8).lines().toList());
        }
    }

    private void reloadThroughAHandshakeAndTraffic(Kind kind) {
        try (Rig rig = Rig.pair(kind, 1, 988, shapes)) {
            rig.network.delay(kind.address(1), Duration.ofNanos(50_000));
            rig.network.socketBufferBytes(24);
            rig.start(rig.client, kind.nid(2), Workload.of(Operation.PUT, 0).withCount(1));
            while (!rig.step(5)) {
                rig.client.reload(kind, Duration.ZERO);
                rig.gateway.reload(kind, Duration.ZERO);
            }
        }
        try (Rig rig = Rig.routed(kind, 1, 988, shapes)) {
            rig.start(
                    rig.client,
                    kind.other().nid(3),
                    Workload.of(Operation.PUT, 100).withCount(400).withConcurrency(16));
            while (!rig.step(20)) {
                rig.gateway.reload(kind, Duration.ZERO);
            }
        }
    }

    private void reloadWhileDraining() {
        try (Rig rig = Rig.draining(1, shapes)) {
            rig.client.reload(Kind.O2IB, Duration.ZERO);
            rig.client.provider.releaseDelayed();
            rig.stopTraffic();
        }
    }
}
