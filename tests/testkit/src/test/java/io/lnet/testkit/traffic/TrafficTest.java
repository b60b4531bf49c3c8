package io.lnet.testkit.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.host.RouterMemory;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficTest {
    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final FaultyEndpoint endpoint = new FaultyEndpoint(network.addHost(1));
    private final TrafficServer server = TrafficServer.start(endpoint);

    @AfterEach
    void allMemoryIsReturned() {
        server.close();
        assertThat(((RouterMemory) endpoint.memory()).liveSlabs()).isZero();
        network.close();
    }

    private TrafficClient start(Workload workload) {
        return TrafficClient.start(endpoint, network::nowNs, Nid.parse("127.0.1.1@tcp"), workload);
    }

    private ClientReport run(Workload workload) {
        return network.await(start(workload).result());
    }

    @Test
    void bothEndsCountEveryMessageOfACleanRun() {
        ClientReport report = run(Workload.of(Operation.MIXED, 0, 1, 4097, Header.MTU)
                .withCount(16)
                .withConcurrency(3));
        Errors none = new Errors(Map.of(), List.of());
        long bytes = 4L * (1 + 4097 + Header.MTU);
        assertThat(server.report()).isEqualTo(new ServerReport(8, 8, bytes, none));
        assertThat(List.of(report.puts(), report.gets(), report.bytes())).containsExactly(8L, 8L, bytes);
        assertThat(report.errors()).isEqualTo(none);
        assertThat(endpoint.mostInFlight).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "PUT, FLIP_LAST_BIT, , CORRUPT",
        "GET, FLIP_LAST_BIT, CORRUPT, ",
        "PUT, SWAP_PAGES, , CORRUPT",
        "GET, SWAP_PAGES, CORRUPT, ",
        "PUT, LEAVE_STALE, , CORRUPT",
        "GET, LEAVE_STALE, CORRUPT, ",
        "PUT, TRUNCATE, WRONG_LENGTH, WRONG_LENGTH",
        "GET, TRUNCATE, WRONG_LENGTH, WRONG_LENGTH",
        "PUT, LOSE, FAILED, ",
        "PUT, DELIVER_TWICE, , DOUBLED",
        "GET, COMPLETE_TWICE, DOUBLED, "
    })
    void aMishapIsCaughtOnceByTheEndThatCanSeeIt(
            Operation operation, FaultyEndpoint.Mishap mishap, Fault atClient, Fault atServer) {
        endpoint.mishap = mishap;
        ClientReport report = run(Workload.of(operation, 10_003).withCount(10));
        assertThat(report.errors().counts()).isEqualTo(atClient == null ? Map.of() : Map.of(atClient, 1L));
        assertThat(server.report().errors().counts()).isEqualTo(atServer == null ? Map.of() : Map.of(atServer, 1L));
    }

    @Test
    void anErrorNamesTheMessageAndTheByte() {
        endpoint.mishap = FaultyEndpoint.Mishap.FLIP_LAST_BIT;
        assertThat(run(Workload.of(Operation.GET, 64).withCount(5)).errors().first())
                .containsExactly("GET 4: byte 63 of 64 is wrong");
    }

    @Test
    void anUncheckedRunDoesNotLookAtPayloads() {
        endpoint.mishap = FaultyEndpoint.Mishap.LEAVE_STALE;
        assertThat(run(Workload.of(Operation.MIXED, 64).withCount(10).unchecked())
                        .messages())
                .isEqualTo(10);
        assertThat(server.report().messages()).isEqualTo(10);
    }

    @Test
    void runsThatStartTogetherAreNotTakenForDoubles() {
        Workload workload = Workload.of(Operation.PUT, 8).withCount(10);
        TrafficClient first = start(workload);
        run(workload);
        network.await(first.result());
        assertThat(server.report().puts()).isEqualTo(20);
    }

    @Test
    void aTimedRunReportsRateAndLatencyByTheInjectedClock() {
        ClientReport report = run(Workload.of(Operation.PUT, 100).withDuration(Duration.ofSeconds(1)));
        assertThat(report.elapsed()).isEqualTo(Duration.ofSeconds(1));
        assertThat(report.messagesPerSecond()).isEqualTo(1000);
        assertThat(report.bytesPerSecond()).isEqualTo(100_000);
        assertThat(report.latency().p99Ns()).isBetween(1_000_000L, 1_001_000L);
    }

    @Test
    void stoppingWaitsForWhatIsInFlight() {
        TrafficClient client = start(Workload.of(Operation.GET, 8).withConcurrency(4));
        network.advance(Duration.ofMillis(10));
        assertThat(client.progress().gets()).isEqualTo(40);
        assertThat(network.await(client.stop()).gets()).isEqualTo(44);
    }

    @Test
    void aRunEndsAtItsErrorLimit() {
        server.close();
        assertThat(run(Workload.of(Operation.PUT, 8).withMaxErrors(3)).errors().total())
                .isEqualTo(3);
    }

    @Test
    void aSizeAboveTheMtuIsRefused() {
        assertThatThrownBy(() -> Workload.of(Operation.PUT, Header.MTU + 1))
                .hasMessage("size 1048577 is not from 0 to 1048576");
    }
}
