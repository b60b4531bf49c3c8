package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import io.lnet.network.site.Cluster.Member;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource({"tcp, 1", "tcp, 4", "o2ib, 1", "o2ib, 4"})
class LossyPathTest extends BadPathFixture {
    @Test
    void aLossyPathIsLeftWithinFiveSecondsAndUsedAgainWhenItIsClean() {
        cluster.network.lose(Cluster.address(second), 15);
        send(Duration.ofSeconds(5), 256, server);

        assertAllArriveAtOnceByTheFirstRail(Duration.ofSeconds(20), 256);
        assertThat(ni(second).health().value()).isEqualTo(500);

        cluster.network.restore(Cluster.address(second));
        send(Duration.ofSeconds(6), 256, server);
        assertBothRailsCarryHalf();
    }

    @Test
    void whenBothRailsAreLossyTrafficGoesOnOverBoth() {
        List.of(first, second).forEach(rail -> cluster.network.lose(Cluster.address(rail), 15));
        int sent = server.queue().received();
        for (int i = 0; i < 100; i++) {
            client.queue().send(server.nid(), 2, 256);
            cluster.network.advance(Duration.ofMillis(100));
        }
        cluster.network.advance(Duration.ofSeconds(2));

        assertThat(server.queue().received()).isEqualTo(sent + 200);
        assertThat(List.of(putsBy(first), putsBy(second))).allMatch(puts -> puts > sent / 2 + 50);
    }

    @Test
    void oneLossyServerDoesNotCondemnARail() {
        Member lossy = cluster.join(SERVERS, 1).getFirst();
        cluster.network.lose(Cluster.address(lossy.nid()), 15);
        for (int i = 0; i < 100; i++) {
            client.queue().send(lossy.nid(), 2, 256);
            send(Duration.ofMillis(100), 256, server);
            assertThat(List.of(ni(first), ni(second)))
                    .allMatch(ni -> ni.health().value() == 1000);
        }
    }

    @Test
    void aPolicySeesTheSignalsOfEachPath() {
        Map<Nid, List<Long>> seen = new HashMap<>();
        Map<Nid, Long> mostUnacknowledged = new HashMap<>();
        gateway.router().bind(new SelectionPolicy() {
            @Override
            public String name() {
                return "observer";
            }

            @Override
            public Selector newSelector() {
                return rails -> {
                    for (int i = 0; i < rails.size(); i++) {
                        seen.put(rails.nid(i), List.of((long) rails.lossPerMille(i), rails.roundTripNs(i), (long)
                                rails.pathMtu(i)));
                        mostUnacknowledged.merge(rails.nid(i), rails.unacknowledgedBytes(i), Math::max);
                    }
                    return rails.lastUse(0) < rails.lastUse(1) ? 0 : 1;
                };
            }
        });
        cluster.network.await(gateway.router()
                .management()
                .update(config -> config.withSelection(config.selection().withPolicy("observer"))));
        cluster.network.lose(Cluster.address(second), 30);
        cluster.network.delay(Cluster.address(second), Duration.ofMillis(2));

        send(Duration.ofSeconds(4), 256, server);

        assertThat(seen.get(first)).containsExactly(0L, 2000L, 1500L);
        assertThat(seen.get(second).get(0)).as("loss").isBetween(50L, 400L);
        assertThat(mostUnacknowledged.get(second)).isPositive();
        assertThat(seen.get(second).get(1)).as("round trip").isEqualTo(4_000_000);
    }
}
