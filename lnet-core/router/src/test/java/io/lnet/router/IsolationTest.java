package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One peer, rail or LND that misbehaves must not harm the rest. */
class IsolationTest extends NetworkFixture {
    private static final long PING_BITS = 0x8000_0000_0000_0000L;

    private void inject(int count, Header header, String source, String destination) {
        header.source(Nid.parse(source)).destination(Nid.parse(destination));
        for (int i = 0; i < count; i++) {
            fabric.inject(CLIENT, ROUTER_TCP, header);
        }
        network.runUntilIdle();
    }

    @Test
    void aServerWithThousandsOfMessagesQueuedForItStillGetsItsPingsAnswered() {
        NiConfig tcp = NiConfig.of(Nid.parse(ROUTER_TCP)).withTunables(new NiTunables(180, 8, 5000, 256));
        TestNode router = start(RouterConfig.of(tcp, NiConfig.of(Nid.parse(ROUTER_IB)))
                .withRouting(true)
                .withBuffers(new BufferCounts(40_000, 1, 1)));
        start(serverConfig());
        fabric.stall(SERVER);
        inject(4200, new Header().asPut(9, 0, 0, 0, 0), CLIENT, SERVER);
        Header ping = new Header().asGet(0, PING_BITS, 0, 272);
        fabric.inject(SERVER, ROUTER_IB, ping.source(Nid.parse(SERVER)).destination(Nid.parse(ROUTER_IB)));
        network.runUntilIdle();
        assertThat(router.peerNi(SERVER).sendCredits().available()).isLessThan(-4096);
        assertThat(router.statistics().drops()).isEmpty();
        assertThat(fabric.hops.getLast().header().type()).isEqualTo(MessageType.REPLY);
    }

    @Test
    void manySendersToAStalledServerLeaveBuffersForTheOthersAndLoseNothing() {
        TestNode router = start(routerConfig().withBuffers(new BufferCounts(64, 64, 32 * loops)));
        TestNode stalled = start(serverConfig());
        String healthy = "127.0.2.31@o2ib";
        start(config(healthy).withRoutes(route("tcp", ROUTER_IB)));
        fabric.stall(SERVER);
        List<TestNode> senders = IntStream.range(100, 100 + 8 * loops)
                .mapToObj(host -> start(config("127.0.1." + host + "@tcp").withRoutes(route("o2ib", ROUTER_TCP))))
                .toList();
        List<CompletableFuture<?>> puts = new ArrayList<>();
        senders.forEach(sender -> IntStream.range(0, 8).forEach(i -> puts.add(sender.startPut(SERVER, 5000))));
        network.runUntilIdle();

        assertThat(router.largePool().available()).isBetween(32 * loops / 4, 32 * loops / 2);
        int used = 32 * loops - router.largePool().available();
        assertThat(network.await(router.router.administration().routing())
                        .waiting()
                        .large())
                .isEqualTo(8 * senders.size() - used);
        assertThat(start(clientConfig()).put(healthy, 5000).errno).isZero();

        fabric.unstall();
        network.runUntilIdle();
        assertThat(stalled.received).hasSize(8 * senders.size());
        assertThat(puts).allMatch(CompletableFuture::isDone);
    }

    @Test
    void aSmallMessagePassesTheBulkThatWaitsForTheSameServer() {
        NiConfig tcp = NiConfig.of(Nid.parse(ROUTER_TCP)).withTunables(new NiTunables(180, 32, 0, 256));
        start(RouterConfig.of(tcp, NiConfig.of(Nid.parse(ROUTER_IB)).withTunables(new NiTunables(180, 1, 0, 256)))
                .withRouting(true));
        TestNode server = start(serverConfig());
        TestNode client = start(clientConfig());
        client.put(SERVER, 1);
        fabric.stall(SERVER);
        List<CompletableFuture<?>> puts = new ArrayList<>();
        for (int size : List.of(5000, 5001, 5002, 256)) {
            puts.add(client.startPut(SERVER, size));
            network.runUntilIdle();
        }

        fabric.unstall();
        network.runUntilIdle();

        assertThat(server.received).extracting(payload -> payload.length).containsExactly(1, 5000, 256, 5001, 5002);
        assertThat(puts).allMatch(CompletableFuture::isDone);
    }

    @Test
    void lockTrafficPassesEverythingThatWaitsForTheSameServer() {
        startRouterWithOneCreditForTheServer();
        inject(3, new Header().asPut(8, 0, 0, 0, 5000), CLIENT, SERVER);
        for (int portal : List.of(14, 19, 15, 16, 17, 18)) {
            inject(1, new Header().asPut(portal, 0, 0, 0, 300), CLIENT, SERVER);
        }

        fabric.unstall();
        network.runUntilIdle();

        assertThat(fabric.requests())
                .extracting(hop -> hop.header().portal())
                .containsExactly(8, 15, 16, 17, 18, 14, 19, 8, 8);
    }

    @Test
    void sendersToOneServerGetEqualBytesWhateverTheyQueue() {
        startRouterWithOneCreditForTheServer();
        inject(30, new Header().asPut(8, 0, 0, 0, 80_000), CLIENT, SERVER);
        String other = "127.0.1.21@tcp";
        Header put =
                new Header().asPut(9, 0, 0, 0, 10_000).source(Nid.parse(other)).destination(Nid.parse(SERVER));
        for (int i = 0; i < 60; i++) {
            fabric.inject(other, ROUTER_TCP, put);
        }
        network.runUntilIdle();

        fabric.unstall();
        network.runUntilIdle();

        assertThat(fabric.requests().subList(1, 46))
                .filteredOn(hop -> hop.header().portal() == 9)
                .hasSize(40);
    }

    private void startRouterWithOneCreditForTheServer() {
        NiConfig ib = NiConfig.of(Nid.parse(ROUTER_IB)).withTunables(new NiTunables(180, 1, 0, 256));
        start(RouterConfig.of(NiConfig.of(Nid.parse(ROUTER_TCP)), ib).withRouting(true));
        start(serverConfig());
        fabric.stall(SERVER);
    }

    @Test
    void aMessageTakesAnotherRouteRatherThanGoBackToItsGateway() {
        String other = "127.0.1.21@tcp";
        start(config(CLIENT).withRouting(true));
        start(config(other).withRouting(true));
        TestNode router = start(routerConfig().withRoutes(route("tcp9", CLIENT), route("tcp9", other)));

        inject(4, new Header().asPut(9, 0, 0, 0, 0), CLIENT, "127.0.9.9@tcp9");

        assertThat(fabric.requests()).hasSize(4).allMatch(hop -> hop.to().equals(Nid.parse(other)));
        assertThat(router.statistics().drops()).isEmpty();
    }

    @Test
    void aMessageGoesBackToAGatewayThatIsOnItsNet() {
        start(config(CLIENT, "127.0.9.1@tcp9").withRouting(true));
        TestNode far = start(config("127.0.9.9@tcp9"));
        start(routerConfig().withRoutes(route("tcp9", CLIENT)));

        inject(1, new Header().asPut(TestNode.PORTAL, 8, 0, 0, 8), CLIENT, "127.0.9.9@tcp9");

        assertThat(far.received).hasSize(1);
    }

    @Test
    void unsentResponsesAreLimitedForEachNeighbourWhateverSourceItNames() {
        TestNode router = start(routerConfig());
        fabric.stall("127.0.1.99@tcp");
        inject(4100, new Header().asGet(0, PING_BITS, 0, 272), "127.0.1.99@tcp", ROUTER_TCP);
        assertThat(router.statistics().drops()).containsEntry(DropReason.RESPONSE_BACKLOG, 4L);
    }

    @Test
    void pushesToARackOfSilentPeersHoldNoCreditAndDelayNoOtherPush() {
        TestNode router = start(routerConfig());
        List<String> rack = IntStream.range(100, 140)
                .mapToObj(host -> "127.0.1." + host + "@tcp")
                .toList();
        TestNode client = start(clientConfig());
        advanceSeconds(1);
        rack.forEach(nid -> start(config(nid).withRoutes(route("o2ib", ROUTER_TCP))));
        rack.forEach(fabric::stall);
        fabric.ni(ROUTER_IB).setFatal(true);
        assertThat(client.routesUp()).containsExactly(false);
        NiStatus tcp = router.ni(ROUTER_TCP);
        assertThat(tcp.credits().max() - tcp.credits().available()).isZero();
    }

    @Test
    void aGatewayThatAnswersOnAnotherNetDoesNotReviveTheRouteOnADeadOne() {
        start(config(ROUTER_TCP, "127.0.3.10@tcp1", ROUTER_IB).withRouting(true));
        TestNode client = start(config(CLIENT, "127.0.3.20@tcp1").withRoutes(route("o2ib", ROUTER_TCP)));
        fabric.outcome =
                hop -> hop.to().net().equals(Nid.parse(CLIENT).net()) ? HealthStatus.REMOTE_TIMEOUT : HealthStatus.OK;
        advanceSeconds(61);
        for (int i = 0; i < 20; i++) {
            fabric.ni("127.0.3.10@tcp1").setFatal(i % 2 == 0);
            advanceSeconds(10);
            assertThat(client.routesUp()).containsExactly(false);
        }
    }

    @Test
    void oneLocalNiThatCannotReachAPeerDoesNotMarkItDownForTheOther() {
        TestNode node = start(config(ROUTER_TCP, "127.0.1.11@tcp"));
        start(config(CLIENT));
        node.put(CLIENT, 1);
        LaneHost lane = fabric.ni(ROUTER_TCP).laneHost(0);
        network.run(lane.loop(), () -> lane.neighbourDown(Nid.parse(CLIENT)));
        assertThat(node.peerNi(CLIENT).up()).isTrue();
    }

    @Test
    void aDestinationThatNeverAnsweredIsForgotten() {
        TestNode router = start(routerConfig());
        inject(1, new Header().asPut(9, 0, 0, 0, 0), CLIENT, SERVER);
        assertThat(router.peers()).hasSize(2);
        advanceSeconds(3602);
        assertThat(router.peers()).extracting(PeerStatus::primary).containsExactly(Nid.parse(CLIENT));
    }

    @Test
    void anLndThatThrowsAsItClosesCanStillBeReplaced() {
        TestNode node = startWithoutLnds(network.addHost(loops), config(CLIENT));
        Lnd faulty = fabric.lnd(NetType.TCP);
        node.router.bind(faulty);
        network.runUntilIdle();
        fabric.throwsOnClose = true;
        network.await(node.router.unbind(faulty));
        fabric.throwsOnClose = false;
        node.router.bind(fabric.lnd(NetType.TCP));
        advanceSeconds(1);
        assertThat(node.ni(CLIENT).state()).isEqualTo(NiStatus.State.UP);
    }

    @Test
    void thePrimaryNidStaysFirstWhenAnNiIsAddedBeforeIt() {
        TestNode node = start(config(CLIENT));
        network.await(node.router.management().update(before -> config(SERVER, CLIENT)));
        assertThat(node.ping(CLIENT).nis().getFirst().nid()).isEqualTo(Nid.parse(CLIENT));
    }

    @Test
    void turningHealthOffGivesBackWhatWasLost() {
        TestNode node = start(config(ROUTER_TCP));
        start(config(CLIENT));
        network.await(node.router.management().update(config -> config.with(GlobalKey.HEALTH_SENSITIVITY, 0)));
        network.await(node.router.management().setNiHealth(nid -> true, 800));
        node.put(CLIENT, 1);
        assertThat(node.ni(ROUTER_TCP).health().value()).isEqualTo(1000);
    }

    @Test
    void withHealthOffAnNiThatNoNeighbourCanVouchForGetsItsHealthBack() {
        TestNode node = start(config(ROUTER_TCP).with(GlobalKey.HEALTH_SENSITIVITY, 0));
        network.await(node.router.management().setNiHealth(nid -> true, 800));
        advanceSeconds(5);
        assertThat(node.ni(ROUTER_TCP).health().value()).isEqualTo(1000);
    }
}
