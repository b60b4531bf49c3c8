package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.admin.Reload;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** A gateway's LND is replaced, or fails to be, while checked traffic crosses it both ways. */
@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource({"TCP, 1", "TCP, 4", "O2IB, 1", "O2IB, 4"})
class UnderTrafficTest {
    private static final Duration PING_TIMEOUT = Duration.ofSeconds(5);

    @Parameter(0)
    Kind kind;

    @Parameter(1)
    int loops;

    private Rig rig;
    private Node gateway;
    private List<Integer> sockets;

    @BeforeEach
    void startTraffic() {
        rig = Rig.routed(kind, loops, 988, new Shapes());
        gateway = rig.gateway;
        rig.startTraffic();
        sockets = rig.sockets();
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private void assertNobodyNoticed() {
        long done = rig.messagesDone();
        rig.network.advance(Duration.ofMillis(3));
        assertThat(rig.messagesDone()).isGreaterThan(done);
        rig.assertUnharmed();
        assertThat(rig.sockets()).isEqualTo(sockets);
    }

    @Test
    void reloadsAtRandomPointsLoseNothingAndCountersCarryOn() {
        SplittableRandom random = new SplittableRandom(988);
        long made = rig.client.counter(kind, kind.madeCounter());
        long connections = gateway.counter(kind, "connections");
        for (int i = 0; i < 150; i++) {
            rig.step(random.nextInt(150));
            Duration gap = Duration.ofNanos(random.nextBoolean() ? 0 : random.nextInt(1, 500_000));
            (random.nextInt(3) == 0 ? rig.client : gateway).reload(kind, gap);
        }
        assertNobodyNoticed();
        assertThat(rig.client.counter(kind, kind.madeCounter())).isPositive().isEqualTo(made);
        assertThat(gateway.counter(kind, "connections")).isEqualTo(connections);
    }

    @Test
    void aStalledPeerDoesNotHoldUpAReload() {
        rig.network.blackHole(kind.address(1));
        // Any longer, and it would have to give up the rig's few buffers.
        rig.network.advance(Duration.ofMillis(300));

        Reload reload = gateway.replace(kind, gateway.newLnd(kind));

        assertThat(reload.pause()).isZero();
        assertThat(reload.connections()).isPositive().isEqualTo(gateway.counter(kind, "connections"));
        assertThat(reload.transfers()).isPositive();
        rig.network.restore(kind.address(1));
        rig.network.delay(kind.address(1), Duration.ofNanos(110_000));
        assertNobodyNoticed();
    }

    @Test
    void theGapIsNotHeldAgainstAPeer() {
        gateway.retune(kind, ni -> ni.withLndTunable("timeout", "2"));
        rig.network.advance(Duration.ofMillis(3));

        gateway.reload(kind, Duration.ofSeconds(4));

        assertNobodyNoticed();
    }

    @Test
    void aSuccessorWithANewerFormatThatThrowsAtAnyStepLeavesTheOldLndServing() {
        List<String> parts = new ArrayList<>(List.of("driver", "ni"));
        for (int loop = 0; loop < loops; loop++) {
            parts.add("lane " + loop);
        }
        for (String part : parts) {
            for (String phase : List.of("inherit ", "commit ")) {
                Probe successor = gateway.newLnd(kind);
                successor.newer = true;
                successor.failingStep = phase + part;
                assertThatThrownBy(() -> gateway.replace(kind, successor))
                        .hasCauseInstanceOf(HandoverException.class)
                        .hasMessageContaining("cannot " + phase + part);
                rig.network.await(gateway.router.unbind(successor));
                assertThat(rig.network.await(gateway.router.lnds().serves(gateway.serving.get(kind))))
                        .isTrue();
                rig.step(100);
            }
        }
        assertNobodyNoticed();
    }

    @Test
    void aCommitThatTakesTooLongIsUndone() {
        Probe successor = gateway.newLnd(kind);
        successor.newer = true;
        EventLoop control = gateway.host.control();
        successor.onFirstLaneCommit = () ->
                control.execute(() -> control.pauseUntil(new CompletableFuture<>(), Duration.ofSeconds(6), () -> {}));

        assertThatThrownBy(() -> gateway.replace(kind, successor)).hasMessageContaining("more than 5 s to commit");

        assertNobodyNoticed();
    }

    @Test
    void aDowngradeIsRefusedAndTheNewerLndGoesOn() {
        gateway.serving.get(kind).newer = true;

        assertThatThrownBy(() -> gateway.replace(kind, gateway.newLnd(kind)))
                .hasMessageContaining("handover format 2, and this LND reads only up to 1");

        assertNobodyNoticed();
    }

    @Test
    void aNewerFormatIsKeptForTheNextTaker() {
        gateway.serving.get(kind).newer = true;
        gateway.unbind(kind);
        Probe tooOld = gateway.newLnd(kind);
        gateway.bind(kind, tooOld);
        assertThat(rig.network.await(gateway.router.lnds().serves(tooOld))).isFalse();
        rig.network.advance(Duration.ofSeconds(1));

        Probe able = gateway.newLnd(kind);
        able.newer = true;
        gateway.succeed(kind, able);

        assertNobodyNoticed();
    }

    @Test
    void aSuspendedLndBecomesUnreachable() {
        List<WeakReference<Object>> parts = gateway.serving.get(kind).parts;
        gateway.unbind(kind);
        rig.network.runUntilIdle();

        System.gc();

        assertThat(parts)
                .hasSize(3 + loops)
                .allSatisfy(part -> assertThat(part.get()).isNull());
        gateway.succeed(kind, gateway.newLnd(kind));
        assertNobodyNoticed();
    }

    @Test
    void withNoSuccessorTheNetGoesDownCleanlyAndReturnsWithTheNextLnd() {
        Kind far = kind.other();
        gateway.unbind(kind);
        rig.network.advance(Duration.ofSeconds(GlobalKey.LND_GRACE_PERIOD.fallback() - 1));
        assertThat(rig.sockets()).isEqualTo(sockets);

        assertThat(rig.stopTraffic()).isPositive();

        assertThat(gateway.ni(kind).state()).isEqualTo(NiStatus.State.PENDING);
        assertThat(gateway.statistics().failures().keySet())
                .containsAnyOf(HealthStatus.LOCAL_ERROR, HealthStatus.LOCAL_ABORTED);
        assertThat((long) gateway.host.openSockets()).isEqualTo(gateway.counter(far, "connections"));
        assertThat(gateway.host.openListeners()).isOne();
        assertThat(pingFromTheServer().nis())
                .contains(new PingInfo.Ni(kind.nid(2), false), new PingInfo.Ni(far.nid(2), true));
        gateway.assertHoldsNothing();

        gateway.succeed(kind, gateway.newLnd(kind));
        rig.network.advance(Duration.ofMinutes(5));
        assertThat(pingFromTheServer().nis()).contains(new PingInfo.Ni(kind.nid(2), true));
        Workload some = Workload.of(Operation.MIXED, 100, 70_000).withCount(20);
        assertThat(rig.network
                        .await(rig.start(rig.client, far.nid(3), some).result())
                        .errors()
                        .first())
                .isEmpty();
        rig.stopTraffic();
        rig.assertNothingHeld();
    }

    private PingInfo pingFromTheServer() {
        return rig.network.await(
                rig.server().router.administration().ping(kind.other().nid(2), PING_TIMEOUT));
    }

    @Test
    void tunablesChangeLiveAndOutlastAReload() {
        gateway.retune(
                kind,
                ni -> ni.withLndTunable("timeout", "7").withLndTunable(kind == Kind.TCP ? "min_bulk" : "cksum", "1"));
        rig.step(500);
        gateway.reload(kind, Duration.ZERO);

        assertThat(gateway.ni(kind).lndTunables()).containsEntry("timeout", "7");
        assertNobodyNoticed();
    }
}
