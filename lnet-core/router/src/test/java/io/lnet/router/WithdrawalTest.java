package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Origin;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.config.PeerConfig;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WithdrawalTest extends LostRailFixture {
    private void withdraw(String rail) {
        lose(rail);
        advanceSeconds(1);
        fabric.hops.clear();
    }

    private void failPushesFrom(String rail) {
        fabric.outcome = hop ->
                isPush(hop, CLIENT) && hop.from().equals(Nid.parse(rail)) ? HealthStatus.LOCAL_ERROR : HealthStatus.OK;
    }

    @Test
    void aLostRailIsPushedAsDownAndOnlyThenLeftOutOfPushesAndPings() {
        startAll();
        lose(TCP_RAIL);
        network.advance(Duration.ofMillis(200));
        assertThat(known(client)).containsExactly(ROUTER_TCP, "-" + TCP_RAIL, ROUTER_IB, IB_RAIL);
        int sequence = client.ping(ROUTER_TCP).sequence();

        network.advance(Duration.ofMillis(100));

        assertThat(known(client)).containsExactly(ROUTER_TCP, ROUTER_IB, IB_RAIL);
        assertThat(listed(client.ping(ROUTER_TCP))).containsExactly(ROUTER_TCP, ROUTER_IB, IB_RAIL);
        assertThat(client.ping(ROUTER_TCP).sequence()).isGreaterThan(sequence);
        advanceSeconds(200);
        assertThat(pushSources(CLIENT)).hasSize(2);
    }

    @Test
    void aNodeThatHasNotAcknowledgedTheLossStillSeesItAsDown() {
        startAll();
        fabric.lost = hop -> isPush(hop, CLIENT);
        withdraw(TCP_RAIL);

        assertThat(listed(client.ping(ROUTER_TCP))).contains("-" + TCP_RAIL);
        assertThat(listed(server.ping(ROUTER_IB))).containsExactly(ROUTER_TCP, ROUTER_IB, IB_RAIL);
    }

    @Test
    void aNodeThatComesLaterIsToldTheSameWay() {
        router = start(fourRails());
        withdraw(TCP_RAIL);
        client = start(clientConfig());
        assertThat(known(client)).contains("-" + TCP_RAIL);

        advanceSeconds(1);

        assertThat(known(client)).containsExactly(ROUTER_TCP, ROUTER_IB, IB_RAIL);
    }

    @Test
    void theLastRailOfANetTakesTheOthersBackIntoTheListAsDown() {
        startAll(fourRails(), clientConfig());
        withdraw(IB_RAIL);

        withdraw(ROUTER_IB);

        assertThat(listed(client.ping(ROUTER_TCP))).contains("-" + ROUTER_IB, "-" + IB_RAIL);
        assertThat(client.routesUp()).containsExactly(false);

        regain(IB_RAIL);
        advanceSeconds(1);
        assertThat(known(client)).containsExactly(ROUTER_TCP, TCP_RAIL, IB_RAIL);
        assertThat(client.routesUp()).containsExactly(true);
    }

    @Test
    void aNodeWithoutDiscoveryGoesOnSeeingItAsDownEvenIfItIsConfiguredAsMultiRail() {
        PeerConfig listedClient = new PeerConfig(Nid.parse(CLIENT), true, List.of(), Origin.PROGRAM);
        startAll(fourRails().withPeers(listedClient), clientConfig().with(GlobalKey.DISCOVERY, 0));
        server.put(CLIENT, 1);

        withdraw(TCP_RAIL);

        assertThat(listed(client.ping(ROUTER_TCP))).contains("-" + TCP_RAIL);
        assertThat(known(server)).containsExactly(ROUTER_TCP, ROUTER_IB, IB_RAIL);
    }

    @Test
    void turningDiscoveryOffListsItAgain() {
        startAll();
        withdraw(TCP_RAIL);

        network.await(router.router.management().update(old -> old.with(GlobalKey.DISCOVERY, 0)));

        assertThat(listed(client.ping(ROUTER_TCP))).contains("-" + TCP_RAIL);
    }

    @Test
    void aNodeThatIsNoRouterKeepsItsNids() {
        router = start(fourRails().withRouting(false));
        client = start(config(CLIENT));
        client.put(ROUTER_TCP, 1);

        withdraw(ROUTER_TCP);

        assertThat(known(client)).startsWith("-" + ROUTER_TCP);
    }

    @Test
    void thePrimaryIsWithdrawnTooAndItsHeirStaysFirst() {
        startAll();
        withdraw(ROUTER_TCP);
        assertThat(listed(client.ping(TCP_RAIL))).containsExactly(TCP_RAIL, ROUTER_IB, IB_RAIL);

        regain(ROUTER_TCP);

        assertThat(listed(client.ping(TCP_RAIL))).containsExactly(TCP_RAIL, ROUTER_TCP, ROUTER_IB, IB_RAIL);
    }

    @Test
    void aRouteWhoseGatewayNidIsWithdrawnGoesOnByTheOtherRail() {
        startAll();
        withdraw(ROUTER_TCP);
        advanceSeconds(130);

        assertThat(client.routesUp()).containsExactly(true);
        assertThat(client.put(SERVER, 1).errno).isZero();
        assertThat(fabric.hops)
                .noneMatch(hop -> MemoryFabric.isRequest(hop) && hop.to().equals(Nid.parse(ROUTER_TCP)));
    }

    @Test
    void aReturnIsAnnouncedFromThatRailToItsNetAndFromAnyToTheOthers() {
        startAll();
        for (String rail : List.of(TCP_RAIL, ROUTER_TCP)) {
            withdraw(rail);
            failPushesFrom(rail.equals(TCP_RAIL) ? ROUTER_TCP : TCP_RAIL);

            regain(rail);

            assertThat(pushSources(CLIENT)).startsWith(rail);
            assertThat(listed(client.ping(rail))).contains(ROUTER_TCP, TCP_RAIL);
            assertThat(known(server)).contains(rail);
            fabric.outcome = hop -> HealthStatus.OK;
            advanceSeconds(5);
        }
    }

    @Test
    void aRailThatCannotReachANodeStaysLeftOutForItUntilItCan() {
        startAll();
        withdraw(TCP_RAIL);
        failPushesFrom(TCP_RAIL);

        regain(TCP_RAIL);
        advanceSeconds(20);

        assertThat(listed(client.ping(ROUTER_TCP))).doesNotContain(TCP_RAIL);
        assertThat(pushSources(CLIENT)).filteredOn(TCP_RAIL::equals).hasSizeBetween(4, 6);

        fabric.outcome = hop -> HealthStatus.OK;
        advanceSeconds(20);
        assertThat(known(client)).contains(TCP_RAIL);
        assertThat(listed(client.ping(ROUTER_TCP))).contains(TCP_RAIL);
    }

    @Test
    void aRailThatIsNotYetAnnouncedIsListedWhenNoOtherIsLeft() {
        startAll();
        withdraw(TCP_RAIL);
        fabric.lost = hop -> isPush(hop, CLIENT);
        regain(TCP_RAIL);
        fabric.hops.clear();
        fabric.lost = hop -> isPush(hop, CLIENT) && pushSources(CLIENT).size() > 1;

        lose(ROUTER_TCP);

        assertThat(known(client)).contains(TCP_RAIL, "-" + ROUTER_TCP);
        assertThat(client.routesUp()).containsExactly(true);
    }

    @Test
    void aLossDoesNotWaitForAPushThatIsStuck() {
        startAll();
        fabric.lost = hop -> isPush(hop, CLIENT);
        lose(IB_RAIL);
        fabric.lost = hop -> false;

        withdraw(TCP_RAIL);

        assertThat(known(client)).containsExactly(ROUTER_TCP, ROUTER_IB);
    }

    @Test
    void aDrainDoesNotWaitForAnAnnouncementThatIsStuck() {
        startAll();
        withdraw(TCP_RAIL);
        fabric.lost = hop -> isPush(hop, CLIENT);
        regain(TCP_RAIL);
        fabric.lost = hop -> false;

        network.await(router.router.management().update(old -> old.withRouting(false)));

        assertThat(client.routesUp()).containsExactly(false);
    }
}
