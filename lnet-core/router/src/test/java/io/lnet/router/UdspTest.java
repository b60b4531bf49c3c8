package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.Origin;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class UdspTest extends RailsFixture {
    private static final String NEAR_IB = "127.0.2.1@o2ib";
    private static final String FAR_IB = "127.0.2.3@o2ib";

    private static RouterConfig withRules(RouterConfig config, UdspRule... rules) {
        return config.withSelection(SelectionConfig.DEFAULT.withUdsp(rules));
    }

    private static NidPattern nids(String text) {
        return NidPattern.parse(text);
    }

    @Test
    void theFirstRuleThatMatchesRanksALocalNi() {
        startBoth(
                withRules(
                        config(NEAR),
                        new UdspRule.LocalPriority(nids("tcp"), 0),
                        new UdspRule.LocalPriority(nids(NEAR[1]), 1),
                        new UdspRule.LocalPriority(nids("*@tcp"), 2)),
                FAR);

        assertThat(sources(4)).containsOnly(NEAR[1]);
    }

    @Test
    void aPeerNiThatIsDiscoveredLaterGetsItsPriorityButHealthOutranksIt() {
        startBoth(withRules(config(NEAR), new UdspRule.PeerPriority(nids("127.*.*.[2-8/2]@tcp"), 0)), FAR);
        assertThat(nextHops(FAR[0], 4)).containsOnly(FAR[1]);

        fabric.outcome = hop -> hop.to().equals(Nid.parse(FAR[1])) ? HealthStatus.REMOTE_DROPPED : HealthStatus.OK;
        assertThat(nextHops(FAR[0], 3)).containsExactly(FAR[1], FAR[0], FAR[0], FAR[0]);
    }

    @Test
    void aLocalNetsPriorityRanksSharedNets() {
        startBoth(withRules(config(NEAR[0], NEAR_IB), new UdspRule.LocalPriority(nids("o2ib"), 0)), FAR[0], FAR_IB);

        assertThat(nextHops(FAR[0], 4)).containsOnly(FAR_IB);
    }

    @Test
    void aPeerNetsPriorityOutranksALocalNets() {
        startBoth(
                withRules(
                        config(NEAR[0], NEAR_IB),
                        new UdspRule.LocalPriority(nids("o2ib"), 0),
                        new UdspRule.PeerPriority(nids("tcp"), 9)),
                FAR[0],
                FAR_IB);

        assertThat(nextHops(FAR_IB, 4)).containsOnly(FAR[0]);
    }

    @Test
    void aPeerNiIsPairedWithTheLocalNiThatItPrefers() {
        startBoth(
                withRules(
                        config(NEAR),
                        new UdspRule.PreferredSource(nids(NEAR[0]), nids(FAR[1])),
                        new UdspRule.PreferredSource(nids(NEAR[1]), nids(FAR[0]))),
                FAR);
        // A ping of one NID puts the two rotations out of step, so that they cannot pair by chance.
        List<MemoryFabric.Hop> hops = new ArrayList<>(send(FAR[0], 3));
        near.ping(FAR[0]);
        near.ping(FAR[1]);
        hops.addAll(send(FAR[0], 4));

        assertThat(hops)
                .map(hop -> hop.from() + " " + hop.to())
                .containsOnly(NEAR[0] + " " + FAR[1], NEAR[1] + " " + FAR[0]);
    }

    @Test
    void aRouterForwardsFromTheNiThatTheDestinationPrefers() {
        start(withRules(
                config(ROUTER_TCP, ROUTER_IB, NEAR_IB).withRouting(true),
                new UdspRule.PreferredSource(nids(NEAR_IB), nids(SERVER))));
        start(serverConfig());
        near = start(clientConfig());
        send(SERVER, 4);

        assertThat(fabric.requests())
                .filteredOn(hop -> hop.to().equals(Nid.parse(SERVER)))
                .hasSize(4)
                .allMatch(hop -> hop.from().equals(Nid.parse(NEAR_IB)));
    }

    @Test
    void aPreferredGatewayOutranksRoutePriorityButNotAliveness() {
        start(routerConfig());
        TestNode preferred = start(config(FAR[0], FAR_IB).withRouting(true));
        start(serverConfig());
        RouteConfig worse = new RouteConfig(NetId.parse("o2ib"), Nid.parse(FAR[0]), 1, 5, Origin.PROGRAM);
        near = start(withRules(
                config(CLIENT).withRoutes(route("o2ib", ROUTER_TCP), worse),
                new UdspRule.PreferredGateway(nids(SERVER), nids(FAR[0]))));
        assertThat(nextHops(SERVER, 4)).containsOnly(FAR[0]);
        assertThat(nextHops("127.0.2.31@o2ib", 1)).containsOnly(ROUTER_TCP);

        fabric.ni(FAR_IB).setFatal(true);
        advanceSeconds(70);
        assertThat(preferred.ni(FAR_IB).fatal()).isTrue();
        assertThat(nextHops(SERVER, 4)).containsOnly(ROUTER_TCP);
    }
}
