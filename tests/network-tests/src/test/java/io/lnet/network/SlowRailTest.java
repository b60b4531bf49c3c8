package io.lnet.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.policy.adaptive.AdaptivePolicy;
import io.lnet.policy.healthcredits.HealthCreditsPolicy;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node with two rails sends to a peer over simulated tcp, whose buffers hide a slow rail until they are full. */
class SlowRailTest {
    private static final long FULL_SPEED = 20_000_000;
    private static final String FIRST = "127.0.1.1";
    private static final String SECOND = "127.0.1.2";
    private static final Nid SERVER = Nid.parse("127.0.1.3@tcp");

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private Router sender;

    @BeforeEach
    void start() {
        network.shortTransfers(false);
        TrafficServer.start(node(SERVER).endpoint());
        sender = node(Nid.parse(FIRST), Nid.parse(SECOND));
        sender.bind(new HealthCreditsPolicy());
        sender.bind(new AdaptivePolicy());
        network.throttle(FIRST, FULL_SPEED);
        network.throttle(SECOND, FULL_SPEED);
        network.runUntilIdle();
    }

    @AfterEach
    void stop() {
        network.close();
    }

    private Router node(Nid... nids) {
        Router router = new Router(
                network.addHost(1),
                RouterConfig.of(Arrays.stream(nids).map(NiConfig::of).toArray(NiConfig[]::new)));
        router.bind(new TcpLnd());
        return router;
    }

    private ClientReport send(String policy, int size, int inFlight, int seconds) {
        network.await(sender.administration().selection().choose(policy, null));
        Workload workload = Workload.of(Operation.PUT, size)
                .withConcurrency(inFlight)
                .withDuration(Duration.ofSeconds(seconds))
                .unchecked();
        ClientReport report = network.await(TrafficClient.start(sender.endpoint(), network::nowNs, SERVER, workload)
                .result());
        assertThat(report.errors().total()).isZero();
        return report;
    }

    @ParameterizedTest
    @CsvSource({"1048576, 2", "1048576, 8", "131072, 32"})
    void adaptiveHasHalfTheTailLatencyOrMuchMoreThroughputWithOneRailTenTimesSlower(int size, int inFlight) {
        network.throttle(SECOND, FULL_SPEED / 10);
        ClientReport plain = send("health-credits", size, inFlight, 4);
        send("adaptive", size, inFlight, 4);
        ClientReport adaptive = send("adaptive", size, inFlight, 8);

        assertThat(adaptive.bytesPerSecond()).isGreaterThan(0.9 * FULL_SPEED);
        assertThat(adaptive)
                .satisfiesAnyOf(
                        run -> assertThat(run.bytesPerSecond()).isGreaterThan(1.5 * plain.bytesPerSecond()),
                        run -> assertThat(run.latency().p99Ns())
                                .isLessThan(plain.latency().p99Ns() / 2));
    }

    @ParameterizedTest
    @CsvSource({"1048576, 8", "16384, 64"})
    void adaptiveKeepsUpOnEqualRails(int size, int inFlight) {
        ClientReport plain = send("health-credits", size, inFlight, 3);

        assertThat(send("adaptive", size, inFlight, 3).bytesPerSecond()).isGreaterThan(0.95 * plain.bytesPerSecond());
    }

    @Test
    void aRailThatIsFastAgainWinsItsTrafficBack() {
        network.throttle(SECOND, FULL_SPEED / 10);
        assertThat(send("adaptive", 1 << 20, 8, 5).bytesPerSecond()).isLessThan(1.2 * FULL_SPEED);
        network.throttle(SECOND, FULL_SPEED);
        send("adaptive", 1 << 20, 8, 25);

        assertThat(send("adaptive", 1 << 20, 8, 3).bytesPerSecond()).isGreaterThan(1.9 * FULL_SPEED);
    }
}
