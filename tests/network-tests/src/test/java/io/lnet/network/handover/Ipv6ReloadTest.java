package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class Ipv6ReloadTest {
    private static final Nid SERVER = Nid.parse("fd00::2@tcp");

    private final Shapes shapes = new Shapes();

    @Test
    void handshakesAndHalfMovedFramesSurviveReloadsOfBothEnds() {
        try (Rig rig = Rig.pair(Kind.TCP, 2, 988, shapes)) {
            Node client = rig.add(RouterConfig.of(NiConfig.of(Nid.parse("fd00::1@tcp"))));
            Node server = rig.add(RouterConfig.of(NiConfig.of(SERVER)));
            client.host.addInterface("eth0", "fd00::1");
            server.host.addInterface("eth0", "fd00::2");
            rig.network.advance(Duration.ofSeconds(5));
            rig.network.delay("fd00::1", Duration.ofNanos(50_000));
            rig.network.socketBufferBytes(22);

            TrafficClient run = rig.start(
                    client,
                    SERVER,
                    Workload.of(Operation.MIXED, 0, 100).withCount(8).withConcurrency(2));
            while (!rig.step(5)) {
                client.reload(Kind.TCP, Duration.ZERO);
                server.reload(Kind.TCP, Duration.ZERO);
            }
            rig.network.advance(Duration.ofSeconds(1));

            assertThat(run.progress().messages()).isEqualTo(8);
            rig.assertUnharmed();
            assertThat(rig.sockets()).containsExactly(3, 6);
            assertThat(shapes.sawKey("driver.acceptors.handshakes.target")).isTrue();
            assertThat(shapes.values).contains("lane.peers.connections.receiver.state=PAYLOAD");
        }
    }
}
