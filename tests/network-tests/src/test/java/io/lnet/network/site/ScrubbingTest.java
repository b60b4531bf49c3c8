package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScrubbingTest {
    private static final int BYTES = 20_000;

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void eightBusySendersMostlyGetBackTheirOwnBuffersThoughTrafficComesTheOtherWayToo(int loops) {
        try (Cluster cluster = new Cluster(loops, Cluster.ADAPTER, "tcp")) {
            Cluster.Gateway gateway = cluster.startRouter(cluster.routerConfig(1));
            List<Cluster.Member> senders = cluster.join(1, 8);
            Cluster.Member server = cluster.join(2, 1).getFirst();

            for (int round = 0; round < 40; round++) {
                for (Cluster.Member sender : senders) {
                    sender.queue().send(server.nid(), 8, BYTES);
                    server.queue().send(sender.nid(), 2, BYTES);
                }
                cluster.network.advance(Duration.ofMillis(100));
            }

            Map<String, Long> counters = cluster.network
                    .await(gateway.router().administration().nis())
                    .getFirst()
                    .lndCounters();
            assertThat(server.queue().received()).isEqualTo(40 * 64);
            assertThat(counters.get("sink_bytes")).isEqualTo(40L * 64 * BYTES);
            assertThat(counters.get("scrubbed_bytes")).isBetween(1L, counters.get("sink_bytes") / 20);
        }
    }
}
