package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouterConfig;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ManagementTest extends NetworkFixture {
    private static final String RAIL = "127.0.2.11@o2ib";

    private TestNode router;
    private TestNode client;
    private TestNode server;
    private Management management;

    @BeforeEach
    void startAll() {
        router = start(routerConfig());
        client = start(clientConfig());
        server = start(serverConfig());
        management = router.router.management();
        client.put(SERVER, 1);
        server.received.clear();
    }

    private static NiConfig ni(String nid) {
        return NiConfig.of(Nid.parse(nid));
    }

    private void update(TestNode node, UnaryOperator<RouterConfig> change) {
        network.await(node.router.management().update(change));
        network.runUntilIdle();
    }

    private List<CompletableFuture<TestNode.Outcome>> startPuts(int count) {
        List<CompletableFuture<TestNode.Outcome>> puts = IntStream.range(0, count)
                .mapToObj(i -> client.startPut(SERVER, 5000))
                .toList();
        network.runUntilIdle();
        return puts;
    }

    private static FaultRule rule(FaultRule.Kind kind, int rate, int latencySeconds, HealthStatus... errors) {
        return new FaultRule(
                kind,
                NidPattern.parse("tcp"),
                NidPattern.parse(SERVER),
                Set.of(TestNode.PORTAL),
                Set.of(MessageType.PUT),
                rate,
                Duration.ZERO,
                Duration.ofSeconds(latencySeconds),
                Set.of(errors));
    }

    @Test
    void anAddedRailIsPushedAndUsedAndADeletedOneIsNotWhileTheOthersKeepRunning() {
        LocalNi untouched = fabric.ni(ROUTER_TCP);
        update(router, config -> config.withNis(ni(ROUTER_TCP), ni(ROUTER_IB), ni(RAIL)));
        assertThat(server.peerNi(RAIL).up()).isTrue();
        fabric.hops.clear();
        client.put(SERVER, 1);
        client.put(SERVER, 1);
        assertThat(fabric.requests()).anyMatch(hop -> hop.from().equals(Nid.parse(RAIL)));

        update(router, config -> config.withNis(ni(ROUTER_TCP), ni(ROUTER_IB)));
        assertThat(fabric.isListening(RAIL)).isFalse();
        assertThat(client.ping(ROUTER_TCP).nis()).extracting(PingInfo.Ni::nid).doesNotContain(Nid.parse(RAIL));
        assertThat(fabric.ni(ROUTER_TCP)).isSameAs(untouched);
    }

    @Test
    void aRefusedChangeLeavesNothingOfItself() {
        RouterConfig before = network.await(management.config());
        NiConfig bad = ni("127.0.2.12@o2ib").withLndTunable("nonsense", "1");
        List<UnaryOperator<RouterConfig>> changes = List.of(
                config -> config.withRouting(false).withNis(ni(ROUTER_TCP), ni(RAIL), bad),
                config -> config.withNis(ni(RAIL), ni(ROUTER_IB).withLndTunable("nonsense", "1")),
                config -> config.withNis(ni(RAIL)).with(GlobalKey.EVENT_LOOPS, 7));
        for (UnaryOperator<RouterConfig> change : changes) {
            assertThatThrownBy(() -> update(router, change)).hasCauseInstanceOf(ConfigException.class);
            assertThat(network.await(management.config())).isEqualTo(before);
            assertThat(fabric.isListening(RAIL)).isFalse();
            assertThat(client.put(SERVER, 1).errno).isZero();
        }
    }

    @Test
    void theLoopsPollByDefaultAndTakeANewLimitAtOnce() {
        assertThat(router.platform.pollLimit()).isEqualTo(Duration.ofNanos(50_000));
        update(router, config -> config.with(GlobalKey.BUSY_POLL_US, 0));
        assertThat(router.platform.pollLimit()).isZero();
    }

    @Test
    void anNiIsTheSameOneByItsInterfaceOrItsAddress() {
        router.platform.addInterface("ib1", "10.2.0.1");
        NiConfig byName = new NiConfig(NetId.parse("o2ib"), "ib1", null, NiTunables.DEFAULT, List.of(), Origin.PROGRAM);
        update(router, config -> config.withNis(byName));
        LocalNi started = fabric.ni("10.2.0.1@o2ib");
        update(router, config -> config.withNis(ni("10.2.0.1@o2ib")));
        assertThat(fabric.ni("10.2.0.1@o2ib")).isSameAs(started);
        assertThatThrownBy(() -> update(router, config -> config.withNis(byName, ni("10.2.0.1@o2ib"))))
                .hasMessageContaining("is an NI already");
    }

    @Test
    void creditsAndPoolsChangeUnderLoadInBothDirections() {
        NiTunables one = new NiTunables(180, 1, 0, 256);
        fabric.stall(SERVER);
        List<CompletableFuture<TestNode.Outcome>> puts = startPuts(12);
        update(
                router,
                config -> config.withNis(
                                ni(ROUTER_TCP).withTunables(one), ni(ROUTER_IB).withTunables(one))
                        .withBuffers(new BufferCounts(1, 1, 1)));
        assertThat(router.peerNi(SERVER).sendCredits().available()).isEqualTo(1 - 12);

        NiTunables many = new NiTunables(180, 32, 0, 256);
        update(
                router,
                config -> config.withNis(
                                ni(ROUTER_TCP).withTunables(many), ni(ROUTER_IB).withTunables(many))
                        .withBuffers(BufferCounts.DEFAULT));
        assertThat(router.peerNi(SERVER).sendCredits().available()).isEqualTo(32 - 12);
        fabric.unstall();
        assertThat(puts).allMatch(put -> network.await(put).errno == 0);
    }

    @Test
    void turningRoutingOffIsAdvertisedAtOnceAndDropsNothingUntilTheNodeHasBeenIdle() {
        TestNode deaf = start(config("127.0.1.21@tcp")
                .withRoutes(route("o2ib", ROUTER_TCP))
                .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 0)
                .with(GlobalKey.DISCOVERY, 0));
        fabric.stall(SERVER);
        List<CompletableFuture<TestNode.Outcome>> puts = startPuts(4);
        update(router, config -> config.withRouting(false));
        assertThat(client.routesUp()).containsExactly(false);
        assertThat(network.await(management.forwarding()).inTransit()).isEqualTo(4);
        fabric.unstall();
        assertThat(puts).allMatch(put -> network.await(put).errno == 0);

        for (int i = 0; i < 3; i++) {
            advanceSeconds(100);
            assertThat(deaf.put(SERVER, 1).errno).isZero();
        }
        ForwardingStatus draining = network.await(management.forwarding());
        assertThat(draining.state()).isEqualTo(ForwardingStatus.State.DRAINING);
        assertThat(draining.senders().getFirst().nid()).isEqualTo(Nid.parse("127.0.1.21@tcp"));
        assertThat(router.statistics().drop().count()).isZero();

        advanceSeconds(112);
        assertThat(network.await(management.forwarding()).state()).isEqualTo(ForwardingStatus.State.OFF);
        update(router, config -> config.withRouting(true));
        assertThat(client.put(SERVER, 1).errno).isZero();
    }

    @Test
    void routesComeAndGo() {
        update(client, RouterConfig::withRoutes);
        assertThat(client.put(SERVER, 1).errno).isEqualTo(Errno.EHOSTUNREACH);
        assertThat(network.await(client.router.management().forgetPeer(Nid.parse(ROUTER_TCP))))
                .isTrue();
        update(client, config -> config.withRoutes(route("o2ib", ROUTER_TCP)));
        assertThat(client.put(SERVER, 1).errno).isZero();
        assertThat(network.await(client.router.management().forgetPeer(Nid.parse(ROUTER_TCP))))
                .isFalse();
    }

    @Test
    void configuredPeersComeAndGo() {
        PeerConfig peer = new PeerConfig(Nid.parse("127.0.1.50@tcp"), true, List.of(Nid.parse(CLIENT)), Origin.PROGRAM);
        update(router, config -> config.withPeers(peer));
        assertThat(router.peers())
                .filteredOn(PeerStatus::configured)
                .singleElement()
                .matches(found -> found.nis().size() == 2);
        update(router, RouterConfig::withPeers);
        assertThat(router.peers()).extracting(PeerStatus::primary).containsExactly(Nid.parse(SERVER));
        assertThat(client.put(SERVER, 1).errno).isZero();
    }

    @Test
    void deletingTheNetOfAPeersPrimaryNidLeavesItsOtherRail() {
        TestNode both = start(config("127.0.1.40@tcp", "127.0.2.40@o2ib"));
        PeerStatus found = network.await(management.discover(Nid.parse("127.0.2.40@o2ib"), Duration.ofSeconds(1)));
        assertThat(found.primary()).isEqualTo(Nid.parse("127.0.1.40@tcp"));
        update(router, config -> config.withNis(ni(ROUTER_IB)));
        assertThat(router.put("127.0.1.40@tcp", 3).errno).isZero();
        assertThat(both.received).hasSize(1);
    }

    @Test
    void healthThatIsSetByHandRecoversAndStatisticsCanBeReset() {
        assertThat(network.await(management.setPeerHealth(Nid.parse(SERVER)::equals, 5)))
                .isEqualTo(1);
        assertThat(network.await(management.setNiHealth(nid -> true, 700))).isEqualTo(2);
        assertThat(router.peerNi(SERVER).health().value()).isEqualTo(5);
        advanceSeconds(5);
        assertThat(router.peerNi(SERVER).health().value()).isEqualTo(1000);
        assertThat(router.nis()).allMatch(ni -> ni.health().value() == 1000);
        assertThat(router.statistics().route().count()).isPositive();
        network.await(management.resetStatistics());
        assertThat(router.statistics().route().count()).isZero();
    }

    @Test
    void aDropRuleHitsOneInSoManyOfWhatItMatches() {
        network.await(management.addFault(rule(FaultRule.Kind.DROP, 3, 0)));
        for (int i = 0; i < 9; i++) {
            client.post(SERVER);
        }
        assertThat(client.get(SERVER, 1).errno).isZero();
        assertThat(server.received).hasSize(6);
        assertThat(router.statistics().drops()).containsEntry(DropReason.FAULT_RULE, 3L);
        assertThat(network.await(management.faults()).getFirst().hit().put()).isEqualTo(3);
    }

    @Test
    void aDropRuleWithHealthErrorsFailsSends() {
        network.await(management.addFault(rule(FaultRule.Kind.DROP, 1, 0, HealthStatus.REMOTE_TIMEOUT)));
        client.post(SERVER);
        assertThat(router.peerNi(SERVER).health().failures()).containsEntry(HealthStatus.REMOTE_TIMEOUT, 1L);
    }

    @Test
    void aDelayRuleHoldsMessagesUntilTheirTimeOrItsRemoval() {
        network.await(management.addFault(rule(FaultRule.Kind.DELAY, 1, 5)));
        long startNs = network.nowNs();
        assertThat(client.put(SERVER, 5000).errno).isZero();
        assertThat(Duration.ofNanos(network.nowNs() - startNs)).hasSeconds(5);
        List<CompletableFuture<TestNode.Outcome>> puts = startPuts(2);
        assertThat(network.await(management.removeFaults(rule -> true))).isEqualTo(1);
        network.runUntilIdle();
        assertThat(puts).allMatch(put -> put.isDone() && put.join().errno == 0);
    }
}
