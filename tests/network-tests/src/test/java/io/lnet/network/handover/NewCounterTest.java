package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lnd;
import io.lnet.testkit.node.InterceptedLnd;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NewCounterTest {
    @ParameterizedTest
    @EnumSource
    void aPredecessorWithOtherCountersHandsOverItsConnections(Kind kind) {
        try (Rig rig = Rig.connected(kind, 1, 988, new Shapes())) {
            List<Integer> sockets = rig.sockets();
            Lnd successor = new InterceptedLnd(kind.newLnd(rig.gateway.provider)) {
                @Override
                protected Handover offered(Handover saved) {
                    return saved.has("counters") ? withOtherCounters(saved) : saved;
                }
            };
            rig.gateway.router.bind(successor);

            rig.network.await(rig.gateway.router.lnds().replace(successor));

            rig.assertReaches(Rig.ONE_GET);
            assertThat(rig.sockets()).isEqualTo(sockets);
        }
    }

    private static Handover withOtherCounters(Handover lane) {
        Handover copy = new Handover().put("counters", new Handover().put("since_removed", 7L));
        lane.keys().stream().filter(key -> !copy.has(key)).forEach(key -> copy.put(key, lane.get(key, Object.class)));
        return copy;
    }
}
