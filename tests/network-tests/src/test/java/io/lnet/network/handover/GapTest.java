package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.internal.admin.NiStatus;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.verbs.AsyncEvent;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens while no LND runs, or just before. */
@ParameterizedClass(name = "{0} loops")
@ValueSource(ints = {1, 4})
class GapTest {
    private static final Kind O2IB = Kind.O2IB;
    private static final Duration PAST_GRACE = Duration.ofSeconds(11);

    @Parameter
    int loops;

    private final Shapes shapes = new Shapes();

    private Rig connected(Kind kind, long seed) {
        return Rig.connected(kind, loops, seed, shapes);
    }

    @Test
    void aPortFailureInTheGapIsHeardAndTheFatalFlagOutlastsTheNextReload() {
        try (Rig rig = connected(O2IB, 988)) {
            Node node = rig.gateway;
            node.unbind(O2IB);
            node.provider.portActive(false);
            node.provider.inject(AsyncEvent.PORT_ERR);
            rig.network.runUntilIdle();
            node.succeed(O2IB, node.newLnd(O2IB));
            rig.network.runUntilIdle();
            assertThat(node.ni(O2IB).fatal()).isTrue();

            node.unbind(O2IB);
            node.provider.portActive(true);
            node.provider.inject(AsyncEvent.PORT_ACTIVE);
            node.succeed(O2IB, node.newLnd(O2IB));
            rig.network.runUntilIdle();
            assertThat(node.ni(O2IB).fatal()).isFalse();
            assertThat(node.ni(O2IB).lndCounters())
                    .containsEntry("async_port_err", 1L)
                    .containsEntry("async_port_active", 1L);
        }
    }

    @Test
    void aDeviceRemovalAtAnyStepOfAReloadIsNotMissed() {
        boolean ended = false;
        for (int steps = 0; !ended; steps++) {
            try (Rig rig = connected(O2IB, steps)) {
                Node node = rig.gateway;
                Probe successor = node.newLnd(O2IB);
                node.router.bind(successor);
                CompletableFuture<?> reload = node.router.lnds().replace(successor);
                int[] left = {steps};
                rig.network.runUntil(() -> left[0]-- == 0 || reload.isDone(), Duration.ofSeconds(1));
                ended = reload.isDone();
                // Only a lane hears of it, so the news must cross to the control loop.
                node.provider.inject(node.provider.connections().getFirst(), EventType.RDMA_CM_EVENT_DEVICE_REMOVAL, 0);
                rig.network.await(reload);
                rig.network.advance(Duration.ofSeconds(2));
                assertThat(node.provider.connections()).isEmpty();
                assertThat(node.counter(O2IB, "established"))
                        .as("of the restarted NI")
                        .isZero();
                rig.assertReaches(Rig.ONE_GET);
            }
        }
    }

    @Test
    void aProviderReplacedInTheGapRestartsTheNi() {
        try (Rig rig = connected(O2IB, 988)) {
            Node node = rig.gateway;
            node.unbind(O2IB);
            O2ibLnd successor = new O2ibLnd();
            node.succeed(O2IB, new Probe(successor, shapes));
            rig.network.advance(Duration.ofSeconds(2));
            assertThat(node.ni(O2IB).state()).isEqualTo(NiStatus.State.PENDING);
            assertThat(node.ni(O2IB).reason()).contains("iwarp verbs provider is not running");
            assertThat(node.provider.openHandles()).isEmpty();

            successor.bind(new IwarpProvider());
            rig.network.advance(Duration.ofSeconds(2));
            rig.assertReaches(Rig.ONE_GET);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionResetInTheGapIsNoticed(Kind kind) {
        try (Rig rig = connected(kind, 988)) {
            rig.gateway.unbind(kind);
            rig.network.resetConnections(kind.address(1));
            rig.network.advance(Duration.ofSeconds(1));
            rig.gateway.succeed(kind, rig.gateway.newLnd(kind));
            rig.network.advance(Duration.ofSeconds(1));
            assertThat(rig.gateway.counter(kind, "connections")).isZero();
            rig.assertReaches(Rig.ONE_GET);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDeadlineOutlastsReloads(Kind kind) {
        try (Rig rig = connected(kind, 988)) {
            rig.client.retune(kind, ni -> ni.withLndTunable("timeout", "4"));
            rig.network.blackHole(kind.address(2));
            rig.start(rig.client, kind.nid(2), Rig.ONE_GET);
            for (int second = 0; second < 4; second++) {
                assertThat(rig.client.counter(kind, "timeouts")).isZero();
                rig.client.reload(kind, Duration.ZERO);
                rig.network.advance(Duration.ofSeconds(1));
            }
            assertThat(rig.client.counter(kind, "timeouts")).isOne();
            rig.network.restore(kind.address(2));
            rig.stopTraffic();
        }
    }

    @Test
    void aDrainingConnectionKeepsItsHoldAcrossAReload() {
        try (Rig rig = Rig.draining(loops, shapes)) {
            rig.client.reload(O2IB, Duration.ZERO);
            assertThat(shapes.values).contains("lane.connections.state=CLOSING");
            assertThat(rig.client.counter(O2IB, "buffers_awaiting_flush")).isOne();

            rig.client.provider.releaseDelayed();
            rig.stopTraffic();
            assertThat(rig.client.counter(O2IB, "buffers_awaiting_flush")).isZero();
            rig.client.assertHoldsNothing();
        }
    }

    @Test
    void withNoSuccessorAHoldIsReleased() {
        try (Rig rig = Rig.draining(loops, shapes)) {
            rig.client.unbind(O2IB);
            rig.network.advance(PAST_GRACE);
            rig.stopTraffic();
            assertThat(shapes.sawKey("lane.connections.awaitingFlush.hold")).isTrue();
            rig.client.assertHoldsNothing();
        }
    }

    @ParameterizedTest
    @EnumSource
    void withNoSuccessorEverythingIsReleasedThatAnOrderlyCloseWouldRelease(Kind kind) {
        assertThat(slabsLeft(kind, false)).isEqualTo(slabsLeft(kind, true));
    }

    private int slabsLeft(Kind kind, boolean orderly) {
        try (Rig rig = connected(kind, 988)) {
            Node node = rig.gateway;
            if (orderly) {
                node.update(config -> config.withNis());
            } else {
                node.unbind(kind);
            }
            rig.network.advance(PAST_GRACE);
            assertThat(node.provider.openHandles()).isEmpty();
            assertThat(node.host.openSockets() + node.host.openListeners()).isZero();
            return node.host.memory().liveSlabs();
        }
    }
}
