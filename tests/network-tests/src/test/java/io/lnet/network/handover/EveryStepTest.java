package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs an exchange again and again, each time with a reload one step of the scheduler later, until it ends first. */
@ParameterizedClass(name = "{0}, {1} loops, gap {2}")
@CsvSource({
    "TCP, 1, PT0S", "TCP, 4, PT0S", "TCP, 1, PT2S", "TCP, 4, PT2S",
    "O2IB, 1, PT0S", "O2IB, 4, PT0S", "O2IB, 1, PT2S", "O2IB, 4, PT2S"
})
class EveryStepTest {
    private static final int BULK_BYTES = 70_000;

    @Parameter(0)
    Kind kind;

    @Parameter(1)
    int loops;

    @Parameter(2)
    Duration gap;

    private final Shapes shapes = new Shapes();

    @Test
    void aHandshakeSurvivesAReloadOfEitherEnd() {
        Workload one = Workload.of(Operation.PUT, 0).withCount(1);
        int connections = kind == Kind.TCP ? 3 : 1;
        for (boolean dialler : List.of(true, false)) {
            boolean ended = false;
            for (int steps = 0; !ended; steps++) {
                try (Rig rig = Rig.pair(kind, loops, steps, shapes)) {
                    latencyAndSmallSegments(rig, 48);
                    TrafficClient run = rig.start(rig.client, kind.nid(2), one);
                    ended = rig.step(steps, run);
                    (dialler ? rig.client : rig.gateway).reload(kind, gap);
                    assertThat(rig.network.await(run.result()).messages()).isOne();
                    rig.network.advance(Duration.ofSeconds(1));
                    rig.assertUnharmed();
                    assertThat(rig.sockets()).containsExactly(connections, 2 * connections);
                    assertThat(rig.client.counter(kind, kind.madeCounter())).isEqualTo(connections);
                }
            }
        }
        if (kind == Kind.TCP) {
            assertThat(shapes.values)
                    .contains(
                            "lane.peers.dialler.handshake.connected=false",
                            "lane.peers.dialler.handshake.connected=true");
            assertThat(shapes.sawKey("driver.acceptors.handshakes.target")).isTrue();
            assertThat(shapes.sawKey("lane.peers.connections.sender.greeting")).isTrue();
        } else {
            assertThat(shapes.values)
                    .contains(
                            "lane.connections.state=RESOLVING_ADDRESS",
                            "lane.connections.state=ACTIVE_CONNECT",
                            "lane.connections.awaitsFirstMessage=true");
        }
    }

    @Test
    void aPutSurvivesAReloadOfEitherEnd() {
        reloadAtEachStepOf(Operation.PUT);
        if (kind == Kind.TCP) {
            assertThat(shapes.values).contains("lane.peers.connections.receiver.state=PAYLOAD");
            assertThat(shapes.sawKey("lane.peers.awaitingAck.message")).isTrue();
        } else {
            assertThat(shapes.values)
                    .contains(
                            "lane.connections.active.type=PUT_REQ",
                            "lane.connections.active.type=PUT_ACK",
                            "lane.connections.active.type=PUT_DONE",
                            "lane.connections.active.keyOpen=true");
        }
    }

    @Test
    void aGetSurvivesAReloadOfEitherEnd() {
        reloadAtEachStepOf(Operation.GET);
        if (kind == Kind.TCP) {
            assertThat(shapes.values).contains("lane.peers.connections.receiver.state=PAYLOAD");
            assertThat(shapes.sawKey("lane.peers.connections.sender.queue.message"))
                    .isTrue();
        } else {
            assertThat(shapes.values)
                    .contains("lane.connections.active.type=GET_REQ", "lane.connections.active.type=GET_DONE");
        }
    }

    private void reloadAtEachStepOf(Operation operation) {
        Workload one = Workload.of(operation, BULK_BYTES).withCount(1).withConcurrency(1);
        try (Rig rig = Rig.pair(kind, loops, 988, shapes)) {
            latencyAndSmallSegments(rig, 16_384);
            rig.network.await(rig.start(rig.client, kind.nid(2), one).result());
            rig.network.advance(Duration.ofSeconds(1));
            List<Integer> sockets = rig.sockets();
            for (Node reloaded : List.of(rig.client, rig.gateway)) {
                boolean ended = false;
                for (int steps = 0; !ended; steps++) {
                    TrafficClient run = rig.start(rig.client, kind.nid(2), one);
                    ended = rig.step(steps, run);
                    reloaded.reload(kind, gap);
                    assertThat(rig.network.await(run.result()).messages()).isOne();
                }
            }
            rig.assertUnharmed();
            assertThat(rig.sockets()).isEqualTo(sockets);
        }
    }

    /** A reload takes steps of its own. Latency keeps the exchange from running on meanwhile. */
    private void latencyAndSmallSegments(Rig rig, int socketBufferBytes) {
        rig.network.delay(kind.address(1), Duration.ofNanos(50_000));
        rig.network.socketBufferBytes(socketBufferBytes);
    }
}
