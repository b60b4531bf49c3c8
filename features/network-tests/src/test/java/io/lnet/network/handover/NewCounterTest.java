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
        Handover copy = new Handover().putObject("counters", new Handover().put("since_removed", 7));
        for (String key : lane.keys()) {
            Object value = lane.getObject(key, Object.class);
            if (value instanceof Long number) {
                copy.put(key, number.longValue());
            } else if (value instanceof long[] numbers) {
                copy.put(key, numbers);
            } else if (value instanceof List<?> objects) {
                copy.putObjects(key, objects);
            } else if (!key.equals("counters")) {
                copy.putObject(key, value);
            }
        }
        return copy;
    }
}
