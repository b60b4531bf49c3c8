package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Origin;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.endpoint.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DiscoveryTest extends NetworkFixture {
    private static final String A1 = "127.0.1.1@tcp";
    private static final String A2 = "127.0.1.2@tcp";
    private static final String B1 = "127.0.1.3@tcp";
    private static final String B2 = "127.0.1.4@tcp";
    private static final String B3 = "127.0.1.5@tcp";

    private static List<List<String>> nidsByPeer(TestNode node) {
        return node.peers().stream()
                .map(peer -> peer.nis().stream()
                        .map(PeerNiStatus::nid)
                        .map(Nid::toString)
                        .toList())
                .toList();
    }

    private Map<Nid, Long> requestsBy(Function<MemoryFabric.Hop, Nid> end) {
        return fabric.requests().stream().collect(Collectors.groupingBy(end, Collectors.counting()));
    }

    private void post(TestNode from, String to, int count) {
        fabric.hops.clear();
        for (int i = 0; i < count; i++) {
            assertThat(from.post(to)).isZero();
        }
    }

    @Test
    void oneMessageTeachesBothNodesAllTheOthersNidsWithThePrimaryFirst() {
        TestNode a = start(config(A1, A2));
        TestNode b = start(config(B1, B2));
        a.put(B2, 1);
        assertThat(nidsByPeer(a)).containsExactly(List.of(B1, B2));
        assertThat(nidsByPeer(b)).containsExactly(List.of(A1, A2));
        assertThat(a.peers().getFirst().multiRail()).isTrue();
        post(a, B2, 10);
        assertThat(fabric.hops).hasSize(10);
    }

    @Test
    void tiesRotateEvenlyOverLocalNisPeerNisAndNets() {
        TestNode a = start(config(A1, A2, "127.0.2.1@o2ib", "127.0.2.2@o2ib"));
        start(config(B1, B2, "127.0.2.3@o2ib", "127.0.2.4@o2ib"));
        a.put(B1, 1);
        post(a, B1, 40);
        assertThat(requestsBy(MemoryFabric.Hop::from).values()).containsExactly(10L, 10L, 10L, 10L);
        assertThat(requestsBy(MemoryFabric.Hop::to).values()).containsExactly(10L, 10L, 10L, 10L);
    }

    @Test
    void aPeerThatIsNotMultiRailSeesOneSourceAndIsReachedAtTheNidGiven() {
        TestNode a = start(config(A1, A2));
        TestNode b = start(config(B1, B2).with(GlobalKey.DISCOVERY, 0));
        b.put(A2, 1);
        String source = fabric.requests().getFirst().from().toString();
        post(a, source, 6);
        assertThat(requestsBy(MemoryFabric.Hop::from)).containsOnlyKeys(Nid.parse(A2));
        assertThat(requestsBy(MemoryFabric.Hop::to)).containsOnlyKeys(Nid.parse(source));
        assertThat(a.peers()).singleElement().matches(peer -> !peer.multiRail());
    }

    @Test
    void aConfiguredPeerKeepsItsNidsAndUsesThemWithDiscoveryOff() {
        PeerConfig listed = new PeerConfig(Nid.parse(B2), true, List.of(Nid.parse(B1)), Origin.PROGRAM);
        start(config(B1, B2, B3));
        for (int discovery = 0; discovery <= 1; discovery++) {
            TestNode a = start(config(A1).withPeers(listed).with(GlobalKey.DISCOVERY, discovery));
            post(a, B1, 20);
            assertThat(requestsBy(MemoryFabric.Hop::to)).containsOnlyKeys(Nid.parse(B1), Nid.parse(B2));
            assertThat(nidsByPeer(a)).contains(List.of(B2, B1));
            stop(a);
        }
    }

    @Test
    void aConfiguredPeerThatHasNeverAnsweredIsNotPushedTo() {
        PeerConfig listed = new PeerConfig(Nid.parse(B1), true, List.of(), Origin.PROGRAM);
        TestNode a = start(config(A1).withPeers(listed));
        assertThat(a.statistics().drops()).isEmpty();
        assertThat(fabric.hops).isEmpty();
    }

    @Test
    void aRestartedPeerReplacesItsNidsEvenWithALowerSequenceNumber() {
        TestNode a = start(config(A1));
        TestNode b = start(config(B1, B2));
        for (boolean fatal : new boolean[] {true, false}) {
            fabric.ni(B2).setFatal(fatal);
            network.runUntilIdle();
        }
        a.put(B1, 1);
        stop(b);
        start(config(B3, B1)).put(A1, 1);
        assertThat(nidsByPeer(a)).containsExactly(List.of(B3, B1));
    }

    @Test
    void anNiThatTurnsFatalIsPushedAsDownAndAvoidedAtOnce() {
        TestNode a = start(config(A1));
        start(config(B1, B2));
        a.put(B1, 1);
        fabric.ni(B1).setFatal(true);
        network.runUntilIdle();
        assertThat(a.peerNi(B1).up()).isFalse();
        post(a, B1, 4);
        assertThat(requestsBy(MemoryFabric.Hop::to)).containsOnlyKeys(Nid.parse(B2));

        fabric.ni(B1).setFatal(false);
        advanceSeconds(3);
        post(a, B1, 4);
        assertThat(requestsBy(MemoryFabric.Hop::to)).containsEntry(Nid.parse(B1), 2L);
    }

    @Test
    void aFailedDiscoveryIsTriedAgainByALaterMessage() {
        TestNode a = start(config(A1));
        assertThat(a.post(B1)).isNotZero();
        start(config(B1, B2));
        advanceSeconds(1);
        a.put(B1, 1);
        assertThat(nidsByPeer(a)).containsExactly(List.of(B1, B2));
    }

    @Test
    void anInvalidPushIsStillAcknowledged() {
        start(config(A1));
        Header push = new Header()
                .asPut(0, 0x8000_0000_0000_0000L, 0, 0, 48)
                .handle(1, 2)
                .source(Nid.parse(B1))
                .destination(Nid.parse(A1));
        fabric.lost = hop -> true;
        fabric.inject(B1, A1, push);
        network.runUntilIdle();
        assertThat(fabric.hops).singleElement().satisfies(hop -> {
            assertThat(hop.header().type()).isEqualTo(MessageType.ACK);
            assertThat(hop.header().handleObject()).isEqualTo(2);
        });
    }

    @Test
    void peersAreToldWhenDiscoveryGoesOffAndNotWhenItComesOn() {
        TestNode a = start(config(A1, A2));
        TestNode b = start(config(B1));
        a.put(B1, 1);

        for (int round = 0; round < 2; round++) {
            network.await(a.router.management().update(config -> config.with(GlobalKey.DISCOVERY, 0)));
            advanceSeconds(2);
            assertThat(b.peers().getFirst().lastAnswer().discovery()).isFalse();

            fabric.hops.clear();
            network.await(a.router.management().update(config -> config.with(GlobalKey.DISCOVERY, 1)));
            advanceSeconds(2);
            assertThat(fabric.hops).isEmpty();

            network.await(b.router.management().discover(Nid.parse(A1), Duration.ofSeconds(5)));
            assertThat(nidsByPeer(b)).containsExactly(List.of(A1, A2));
        }
    }

    @Test
    void theFirstPushUnderAnotherNidWaitsForItsNeighbourToSayThatItForwards() {
        TestNode router = start(routerConfig().with(GlobalKey.DISCOVERY, 0));
        network.await(router.router.management().drain(true));
        TestNode client =
                start(clientConfig().with(GlobalKey.DISCOVERY, 0).with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 0));
        TestNode server = start(config(SERVER));

        network.await(client.startPut(new Target(Nid.parse(SERVER), 0, Long.MIN_VALUE, 0), 8, false));
        network.runUntilIdle();

        assertThat(server.statistics().drops()).containsEntry(DropReason.FORGED_SOURCE, 1L);
    }
}
