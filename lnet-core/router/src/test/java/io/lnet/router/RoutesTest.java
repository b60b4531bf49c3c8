package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Origin;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.config.RouteConfig;
import io.lnet.testkit.support.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RoutesTest extends NetworkFixture {
    private static final String SECOND_TCP = "127.0.1.11@tcp";
    private static final String SECOND_IB = "127.0.2.11@o2ib";
    private static final String SERVER_RAIL = "127.0.2.31@o2ib";

    private static RouteConfig toIb(String gateway, int hops, int priority) {
        return new RouteConfig(NetId.parse("o2ib"), Nid.parse(gateway), hops, priority, Origin.PROGRAM);
    }

    private TestNode startParallelRouters() {
        TestNode first = start(routerConfig());
        start(config(SECOND_TCP, SECOND_IB).withRouting(true));
        start(config(SERVER).withRoutes(route("tcp", ROUTER_IB), route("tcp", SECOND_IB)));
        return first;
    }

    private List<String> gatewaysOfFourMessages(TestNode client) {
        client.put(SERVER, 1);
        fabric.hops.clear();
        for (int i = 0; i < 4; i++) {
            assertThat(client.put(SERVER, 1).errno).isZero();
        }
        return fabric.requests().stream()
                .filter(hop -> hop.to().net().equals(NetId.parse("tcp")))
                .map(hop -> hop.to().toString())
                .toList();
    }

    @Test
    void equalRoutesTakeTurns() {
        startParallelRouters();
        TestNode client = start(config(CLIENT).withRoutes(toIb(ROUTER_TCP, -1, 0), toIb(SECOND_TCP, 1, 0)));
        assertThat(gatewaysOfFourMessages(client))
                .containsExactlyInAnyOrder(ROUTER_TCP, ROUTER_TCP, SECOND_TCP, SECOND_TCP);
    }

    @Test
    void priorityOutranksHopsAndHopsOutrankTurns() {
        startParallelRouters();
        TestNode client = start(config(CLIENT).withRoutes(toIb(ROUTER_TCP, 1, 1), toIb(SECOND_TCP, 3, 0)));
        assertThat(gatewaysOfFourMessages(client)).containsOnly(SECOND_TCP);
        stop(client);
        client = start(config(CLIENT).withRoutes(toIb(ROUTER_TCP, 2, 0), toIb(SECOND_TCP, 3, 0)));
        assertThat(gatewaysOfFourMessages(client)).containsOnly(ROUTER_TCP);
    }

    @Test
    void aCheckFindsADeadGatewayAndItsReturn() {
        TestNode first = startParallelRouters();
        TestNode client = start(config(CLIENT).withRoutes(toIb(ROUTER_TCP, 1, 0), toIb(SECOND_TCP, 1, 1)));
        stop(first);
        advanceSeconds(60);
        assertThat(client.routesUp()).containsExactly(false, true);
        assertThat(gatewaysOfFourMessages(client)).containsOnly(SECOND_TCP);
        start(routerConfig());
        advanceSeconds(5);
        assertThat(gatewaysOfFourMessages(client)).containsOnly(ROUTER_TCP);
    }

    @Test
    void aGatewayThatSwallowsItsCheckIsDead() {
        start(routerConfig());
        TestNode client = start(clientConfig());
        fabric.lost = hop -> true;
        advanceSeconds(60 + 149);
        assertThat(client.routesUp()).containsExactly(true);
        advanceSeconds(2);
        assertThat(client.routesUp()).containsExactly(false);
    }

    @Test
    void aGatewayWhoseFarSideIsDownIsAvoidedUnlessTheAdministratorSaysOtherwise() {
        start(routerConfig());
        TestNode careful = start(clientConfig());
        TestNode trusting = start(config("127.0.1.21@tcp")
                .withRoutes(route("o2ib", ROUTER_TCP))
                .with(GlobalKey.AVOID_ASYM_ROUTER_FAILURE, 0));
        fabric.ni(ROUTER_IB).setFatal(true);
        assertThat(careful.routesUp()).containsExactly(false);
        assertThat(trusting.routesUp()).containsExactly(true);
        fabric.ni(ROUTER_IB).setFatal(false);
        assertThat(careful.routesUp()).containsExactly(true);
    }

    @Test
    void nothingIsSentThroughAGatewayToItsOwnFarSide() {
        start(routerConfig());
        TestNode client = start(clientConfig());
        assertThat(client.ping(ROUTER_IB).routing()).isTrue();
        for (boolean fatal : new boolean[] {true, false}) {
            fabric.ni(ROUTER_IB).setFatal(fatal);
            advanceSeconds(5);
        }
        assertThat(fabric.violations).isEmpty();
        assertThat(client.peerNi(ROUTER_IB).health().value()).isEqualTo(1000);
    }

    @Test
    void aNetThatTheGatewayLacksIsTakenAsMultiHopUnlessHopsIsOne() {
        start(config(ROUTER_TCP).withRouting(true));
        start(config(SECOND_TCP).withRouting(true));
        TestNode client = start(config(CLIENT).withRoutes(toIb(ROUTER_TCP, 1, 0), toIb(SECOND_TCP, -1, 0)));
        assertThat(client.routesUp()).containsExactly(false, true);
    }

    @Test
    void aRouteCanBeHeldBackUntilItsFirstCheck() {
        start(routerConfig());
        fabric.stall(ROUTER_TCP);
        TestNode client = start(clientConfig().with(GlobalKey.CHECK_ROUTERS_BEFORE_USE, 1));
        assertThat(client.routesUp()).containsExactly(false);
        fabric.unstall();
        assertThat(client.routesUp()).containsExactly(true);
    }

    @Test
    void crashesBehindAGatewayLowerItsHealthButLeaveItsRouteUp() {
        start(routerConfig());
        TestNode client = start(clientConfig().with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 0));
        List<CompletableFuture<TestNode.Outcome>> puts = IntStream.range(50, 70)
                .mapToObj(host -> client.startPut("127.0.2." + host + "@o2ib", 1))
                .toList();
        network.runUntilIdle();
        fabric.stall(ROUTER_TCP);
        puts.forEach(network::await);
        assertThat(client.peerNi(ROUTER_TCP).health().value()).isZero();
        assertThat(client.routesUp()).containsExactly(true);
    }

    @Test
    void withDiscoveryOffTheRouteSurvivesTheLossOfOneOfTwoLocalPorts() {
        String rail = "127.0.1.21@tcp";
        start(routerConfig());
        start(serverConfig());
        TestNode client =
                start(config(CLIENT, rail).withRoutes(route("o2ib", ROUTER_TCP)).with(GlobalKey.DISCOVERY, 0));
        client.put(SERVER, 1);
        fabric.ni(fabric.requests().getFirst().from().toString()).setFatal(true);
        advanceSeconds(200);
        assertThat(client.routesUp()).containsExactly(true);
        assertThat(client.put(SERVER, 1).errno).isZero();
    }

    @Test
    void aMessageCrossesTwoRoutersAndTheMiddleOneLeavesItsDestinationAlone() {
        String firstMiddle = "127.0.3.1@tcp1";
        String secondMiddle = "127.0.3.2@tcp1";
        start(config(ROUTER_TCP, firstMiddle).withRouting(true).withRoutes(route("o2ib", secondMiddle)));
        start(config(secondMiddle, ROUTER_IB).withRouting(true).withRoutes(route("tcp", firstMiddle)));
        TestNode server = start(config(SERVER, SERVER_RAIL).withRoutes(route("tcp", ROUTER_IB)));
        TestNode client = start(clientConfig().with(GlobalKey.DISCOVERY, 0));
        advanceSeconds(3);
        for (int i = 0; i < 4; i++) {
            assertThat(client.put(SERVER_RAIL, 5000).errno).isZero();
        }
        assertThat(server.received).hasSize(4).allMatch(bytes -> Arrays.equals(bytes, Bytes.pattern(5000)));
        assertThat(fabric.requests())
                .hasSize(12)
                .allMatch(hop -> hop.header().destination().is(Nid.parse(SERVER_RAIL)));
    }

    @Test
    void theLastHopSwitchesToAHealthyRailOnlyForAMultiRailOriginator() {
        String plainClient = "127.0.1.21@tcp";
        start(routerConfig());
        TestNode server = start(config(SERVER, SERVER_RAIL).withRoutes(route("tcp", ROUTER_IB)));
        TestNode multiRail = start(clientConfig());
        TestNode plain =
                start(config(plainClient).withRoutes(route("o2ib", ROUTER_TCP)).with(GlobalKey.DISCOVERY, 0));
        fabric.outcome = hop -> hop.to().equals(Nid.parse(SERVER)) ? HealthStatus.REMOTE_DROPPED : HealthStatus.OK;

        plain.post(SERVER);
        assertThat(server.received).isEmpty();
        assertThat(fabric.requests()).noneMatch(hop -> hop.to().equals(Nid.parse(SERVER_RAIL)));

        multiRail.post(SERVER);
        assertThat(server.received).hasSize(1);
        assertThat(fabric.requests().getLast().header().destination().toNid()).isEqualTo(Nid.parse(SERVER_RAIL));
    }
}
