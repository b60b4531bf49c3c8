package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TwoNodeTest {
    private static final Nid A = Nid.parse("127.0.1.1@tcp");
    private static final Nid B = Nid.parse("127.0.1.2@tcp");
    private static final int[] SIZES = {0, 1, 24, 96, 256, 256, 256, 927, 928, 4096, 4097, 65_536, 300_000};

    /** The seed also decides the order of events, and where reads and writes are cut short. */
    @Property(seed = "988", tries = 100)
    void nodesThatDialAtOnceDeliverEverythingExactlyOnce(
            @ForAll long seed, @ForAll boolean manyLoops, @ForAll boolean zeroCopy) {
        Random random = new Random(seed);
        try (SimulatedNetwork network = new SimulatedNetwork(seed)) {
            List<RecordingNode> nodes = new ArrayList<>();
            for (Nid nid : List.of(A, B)) {
                nodes.add(new RecordingNode(network, manyLoops ? 4 : 1));
                nodes.getLast()
                        .start(
                                nid,
                                "conns_per_peer=" + random.nextInt(1, 4),
                                "zc_min_payload=" + (zeroCopy ? 0 : 1 << 21));
            }
            network.delay("127.0.1.1", Duration.ofMillis(random.nextInt(2)));
            for (int round = 0; round < 4; round++) {
                for (RecordingNode node : nodes) {
                    node.arrivalsWait = random.nextBoolean();
                    int[] lengths =
                            random.ints(12, 0, SIZES.length).map(i -> SIZES[i]).toArray();
                    node.sendLater(node.equals(nodes.getFirst()) ? B : A, lengths);
                }
                network.advance(Duration.ofMillis(random.nextInt(4)));
            }
            for (int step = 0; step < 100; step++) {
                network.advance(Duration.ofMillis(100));
                nodes.forEach(node -> node.arrivals.stream()
                        .filter(RecordedMessage::isWaiting)
                        .toList()
                        .forEach(node::resume));
            }
            for (RecordingNode node : nodes) {
                assertThat(node.sends).allMatch(send -> send.status == HealthStatus.OK);
                assertThat(node.arrivals).hasSize(48).allMatch(RecordedMessage::isIntact);
                assertThat(node.arrivals)
                        .extracting(arrival -> arrival.header.matchBits())
                        .doesNotHaveDuplicates();
            }
            nodes.forEach(RecordingNode::stopAndCheckForLeaks);
        }
    }

    @ParameterizedTest
    @CsvSource({"989, 3", "0, 1"})
    void bulkConnectionsAreDialledToTheBulkPort(int receiversBulkPort, int connections) {
        try (SimulatedNetwork network = new SimulatedNetwork(988)) {
            RecordingNode sender = new RecordingNode(network, 1);
            RecordingNode receiver = new RecordingNode(network, 1);
            sender.global = sender.global.with(GlobalKey.ACCEPT_PORT_BULK, 989);
            receiver.global = receiver.global.with(GlobalKey.ACCEPT_PORT_BULK, receiversBulkPort);
            sender.start(A);
            receiver.start(B);

            sender.sendLater(B, 65_536);
            network.advance(Duration.ofSeconds(1));

            assertThat(receiver.counted(Counter.CONNECTIONS)).isEqualTo(connections);
            List.of(sender, receiver).forEach(RecordingNode::stopAndCheckForLeaks);
        }
    }
}
