package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.internal.admin.NiStatus;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HoldDownTest extends LostRailFixture {
    private void flap() {
        lose(TCP_RAIL);
        advanceSeconds(1);
        regain(TCP_RAIL);
    }

    private boolean isInUse() {
        return known(client).contains(TCP_RAIL);
    }

    @BeforeEach
    void aFirstLossCostsNoWait() {
        startAll();
        flap();
        assertThat(isInUse()).isTrue();
    }

    @Test
    void eachFlapDoublesTheWaitUpToALimit() {
        for (int seconds : new int[] {10, 20, 40, 80, 80}) {
            flap();
            advanceSeconds(seconds - 1);
            assertThat(isInUse()).isFalse();
            advanceSeconds(2);
            assertThat(isInUse()).isTrue();
        }
    }

    @Test
    void aLinkThatKeepsFlappingCostsNoMorePushesAndCarriesNothing() {
        flap();
        fabric.hops.clear();
        for (int i = 0; i < 20; i++) {
            advanceSeconds(5);
            assertThat(server.put(CLIENT, 1).errno).isZero();
            flap();
        }

        assertThat(pushSources(CLIENT)).isEmpty();
        assertThat(fabric.hops).noneMatch(hop -> hop.from().equals(Nid.parse(TCP_RAIL)));
        assertThat(router.ni(TCP_RAIL).state()).isEqualTo(NiStatus.State.DOWN);
        assertThat(router.ni(TCP_RAIL).reason()).contains("flapping");
    }

    @Test
    void aLossAfterAMinuteOfUseIsAFirstOneAgain() {
        flap();
        advanceSeconds(11 + 60);

        flap();

        assertThat(isInUse()).isTrue();
    }

    @Test
    void theWaitEndsWhenNoOtherRailOfItsNetIsLeft() {
        flap();

        lose(ROUTER_TCP);

        assertThat(isInUse()).isTrue();
        assertThat(client.put(SERVER, 1).errno).isZero();
    }
}
