package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiTunables;
import io.lnet.api.lnd.Handover;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tunables change on a running NI. */
class RetuneTest {
    private static final Workload ONE = Workload.of(Operation.PUT, 70_000).withCount(1);

    private final Shapes shapes = new Shapes();

    private Rig connected(Kind kind, int loops) {
        return Rig.connected(kind, loops, 988, shapes);
    }

    private static void assertAStallTimesOutAfter(int seconds, Rig rig) {
        rig.network.blackHole(rig.kind.address(2));
        rig.start(rig.client, rig.kind.nid(2), ONE);
        rig.network.advance(Duration.ofSeconds(seconds).minusMillis(1));
        assertThat(rig.client.counter(rig.kind, "timeouts")).isZero();
        rig.network.advance(Duration.ofMillis(2));
        assertThat(rig.client.counter(rig.kind, "timeouts")).isOne();
        rig.network.restore(rig.kind.address(2));
        rig.stopTraffic();
    }

    @ParameterizedTest
    @CsvSource({"TCP, 1", "TCP, 4", "O2IB, 1", "O2IB, 4"})
    void aNewTimeoutAppliesToAnOpenConnection(Kind kind, int loops) {
        try (Rig rig = connected(kind, loops)) {
            rig.client.retune(kind, ni -> ni.withLndTunable("timeout", "3"));
            assertAStallTimesOutAfter(3, rig);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTimeoutOfZeroFollowsTheGlobalSettings(Kind kind) {
        try (Rig rig = connected(kind, 1)) {
            rig.client.retune(kind, ni -> ni.withLndTunable("timeout", "0"));
            rig.client.update(
                    config -> config.with(GlobalKey.TRANSACTION_TIMEOUT, 13).with(GlobalKey.RETRY_COUNT, 2));
            assertThat(rig.client.ni(kind).lndTunables()).containsEntry("timeout", "4");
            assertAStallTimesOutAfter(4, rig);
        }
    }

    @ParameterizedTest
    @CsvSource({"TCP, keepalives_sent", "O2IB, noops_sent"})
    void aShorterKeepaliveWakesAnIdleConnection(Kind kind, String counter) {
        try (Rig rig = connected(kind, 4)) {
            long before = rig.client.counter(kind, counter);
            rig.client.retune(kind, ni -> ni.withLndTunable("keepalive", "2"));
            rig.network.advance(Duration.ofSeconds(3));
            assertThat(rig.client.counter(kind, counter)).isEqualTo(before + 1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aNewQueueDepthAppliesOnlyToNewConnections(int loops) {
        try (Rig rig = connected(Kind.O2IB, loops)) {
            for (Node node : new Node[] {rig.client, rig.gateway}) {
                node.retune(Kind.O2IB, ni -> ni.withTunables(new NiTunables(180, 32, 0, 256)));
            }
            rig.assertReaches(ONE);
            assertThat(agreedDepth(rig)).isEqualTo(8);

            rig.client.retune(Kind.O2IB, ni -> ni.withTunables(new NiTunables(180, 16, 0, 256)));
            rig.network.resetConnections(Kind.O2IB.address(2));
            rig.network.advance(Duration.ofSeconds(1));
            rig.assertReaches(ONE);
            assertThat(agreedDepth(rig)).isEqualTo(16);
        }
    }

    private int agreedDepth(Rig rig) {
        shapes.connections.clear();
        rig.client.reload(Kind.O2IB, Duration.ZERO);
        assertThat(shapes.connections).hasSize(1);
        Handover connection = shapes.connections.getFirst();
        return connection.get("queueDepth", Long.class).intValue();
    }

    @ParameterizedTest
    @CsvSource({"O2IB, provider, rdma-core", "O2IB, service, 988", "O2IB, timeout, -1", "TCP, timeout, soon"})
    void aValueThatARunningNiCannotTakeIsRefusedAndChangesNothing(Kind kind, String key, String value) {
        try (Rig rig = connected(kind, 1)) {
            assertThatThrownBy(() -> rig.client.retune(
                            kind, ni -> ni.withLndTunable("keepalive", "9").withLndTunable(key, value)))
                    .hasCauseInstanceOf(ConfigException.class)
                    .hasMessageContaining(key);
            assertThat(rig.client.ni(kind).lndTunables()).doesNotContainEntry("keepalive", "9");
            rig.assertReaches(ONE);
        }
    }
}
