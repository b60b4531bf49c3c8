package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NidPattern;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.FaultRule;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ShunnedRailTest extends RailsFixture {
    @Test
    void aPeersRailThatWentDownAtFullHealthGetsTrafficAgain() {
        near = start(config(NEAR[0]).with(GlobalKey.HEALTH_SENSITIVITY, 0));
        TestNode far = start(config(FAR));
        near.put(FAR[0], 1);
        network.runUntilIdle();
        network.await(near.router.management().addFault(losingPushes()));

        network.await(far.router.management().update(old -> config(FAR[0])));
        near.post(FAR[0]);
        near.post(FAR[0]);
        network.runUntilIdle();
        assertThat(nextHops(FAR[0], 4)).containsOnly(FAR[0]);

        // Without discovery it does not push, so nothing comes from the rail unasked.
        network.await(far.router.management().update(old -> config(FAR).with(GlobalKey.DISCOVERY, 0)));
        advanceSeconds(3);
        assertThat(nextHops(FAR[0], 4)).contains(FAR);
    }

    private static FaultRule losingPushes() {
        NidPattern any = NidPattern.parse("tcp");
        return new FaultRule(
                FaultRule.Kind.DROP,
                any,
                any,
                Set.of(0),
                Set.of(MessageType.PUT),
                1,
                Duration.ZERO,
                Duration.ZERO,
                Set.of());
    }
}
