package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One peer's bulk connections on several loops. */
class HelperLoopTest {
    private static final Nid A = Nid.parse("127.0.1.1@tcp");
    private static final Nid B = Nid.parse("127.0.1.2@tcp");
    private static final int[] LARGE = {Header.MTU, 131_072, 300_000, Header.MTU, 131_073, Header.MTU};

    private final SimulatedNetwork network = new SimulatedNetwork(988);

    @AfterEach
    void close() {
        network.close();
    }

    @ParameterizedTest
    @CsvSource({"2, 2, 1048576, true", "1, 2, 1048576, false", "2, 1, 1048576, false", "2, 2, 65536, false"})
    void onlyTheLargePayloadsOfFurtherConnectionsAreDelegated(
            int loops, int connections, int bytes, boolean delegated) {
        List<RecordingNode> nodes = connect(network, loops, connections);

        nodes.getFirst().sendLater(B, IntStream.generate(() -> bytes).limit(16).toArray());
        network.advance(Duration.ofSeconds(1));

        assertThat(nodes.getLast().arrivals).hasSize(17).allMatch(RecordedMessage::isIntact);
        assertThat(nodes).allMatch(node -> node.counted(Counter.DELEGATED_CALLS) > 0 == delegated);
        nodes.forEach(RecordingNode::stopAndCheckForLeaks);
    }

    @Property(seed = "988", tries = 10)
    void aHandoverAtAnyMomentLosesNoByte(@ForAll long seed) {
        try (SimulatedNetwork own = new SimulatedNetwork(seed)) {
            List<RecordingNode> nodes = connect(own, 3, 3);
            nodes.getFirst().sendLater(B, LARGE);

            Random random = new Random(seed);
            for (int i = 0; i < 200; i++) {
                own.step(random.nextInt(1, 8), Duration.ofMillis(10));
                nodes.get(i % 2).replaceLnd(new TcpLnd());
            }
            own.advance(Duration.ofSeconds(1));

            assertThat(nodes.getFirst().sends).allMatch(send -> send.status == HealthStatus.OK);
            assertThat(nodes.getLast().arrivals).hasSize(1 + LARGE.length).allMatch(RecordedMessage::isIntact);
            nodes.forEach(RecordingNode::stopAndCheckForLeaks);
        }
    }

    @Property(seed = "988", tries = 30)
    void aPeerThatStopsAtAnyMomentLeavesNothingBehind(@ForAll long seed, @ForAll boolean senderStops) {
        try (SimulatedNetwork own = new SimulatedNetwork(seed)) {
            List<RecordingNode> nodes = connect(own, 3, 3);
            nodes.getFirst().sendLater(B, LARGE);
            own.step(new Random(seed).nextInt(1, 200), Duration.ofMillis(10));

            (senderStops ? nodes.getFirst() : nodes.getLast()).stopAndCheckForLeaks();
            own.advance(Duration.ofMinutes(3));

            assertThat(nodes.getLast().arrivals).allMatch(arrival -> arrival.errno != 0 || arrival.isIntact());
            (senderStops ? nodes.getLast() : nodes.getFirst()).stopAndCheckForLeaks();
        }
    }

    private static List<RecordingNode> connect(SimulatedNetwork network, int loops, int connections) {
        List<RecordingNode> nodes = List.of(new RecordingNode(network, loops), new RecordingNode(network, loops));
        nodes.getFirst().start(A, "conns_per_peer=" + connections);
        nodes.getLast().start(B, "conns_per_peer=" + connections);
        nodes.getFirst().sendLater(B, 1);
        network.advance(Duration.ofSeconds(1));
        return nodes;
    }
}
