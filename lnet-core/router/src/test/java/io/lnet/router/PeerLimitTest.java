package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Origin;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Target;
import io.lnet.router.discovery.PingCodec;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever NIDs peers name, the peer table stays within max_peer_nids, and has room again afterwards. */
class PeerLimitTest extends NetworkFixture {
    private static final long PING_BITS = 0x8000_0000_0000_0000L;
    private static final int LIMIT = 64;
    private static final int NAMED_LIMIT = 56;

    private TestNode startRouter() {
        return start(routerConfig().with(GlobalKey.MAX_PEER_NIDS, LIMIT));
    }

    private static String stranger(int number, String net) {
        return "10.9." + number / 250 + "." + (number % 250 + 1) + "@" + net;
    }

    private void inject(String neighbour, Header header, String source, String destination) {
        header.source(Nid.parse(source)).destination(Nid.parse(destination));
        fabric.inject(neighbour, ROUTER_TCP, header);
    }

    private static Header ping() {
        return new Header().asGet(0, PING_BITS, 0, 272);
    }

    private static long records(TestNode node) {
        return node.peers().stream().mapToLong(peer -> peer.nis().size()).sum();
    }

    @Test
    void forgedSourcesLeaveRoomForANewNeighbourAndAreSweptOut() {
        TestNode router = startRouter();
        for (int i = 0; i < 500; i++) {
            inject("127.0.1.99@tcp", ping(), stranger(i, "tcp"), ROUTER_TCP);
        }
        network.runUntilIdle();

        assertThat(records(router)).isEqualTo(NAMED_LIMIT);
        assertThat(router.statistics().drops()).containsEntry(DropReason.PEER_LIMIT, 500L - NAMED_LIMIT + 1);
        assertThat(start(clientConfig()).ping(ROUTER_TCP).routing()).isTrue();
        advanceSeconds(1);
        assertThat(records(router)).isEqualTo(NAMED_LIMIT / 2);
        assertThat(router.peers()).extracting(PeerStatus::primary).contains(Nid.parse(CLIENT));
    }

    @Test
    void onlySoManyPushesUnderOtherNidsWaitForTheirNeighboursVerdict() {
        TestNode router = start(routerConfig());
        start(config("127.0.1.99@tcp").withRouting(true));
        for (int i = 0; i < 100; i++) {
            inject("127.0.1.99@tcp", new Header().asPut(0, PING_BITS, 0, 0, 0), stranger(i, "tcp1"), ROUTER_TCP);
        }
        network.runUntilIdle();
        assertThat(router.statistics().drops()).containsEntry(DropReason.FORGED_SOURCE, 100L - 64);
    }

    @Test
    void forgedDestinationsAreDroppedAtTheLimitWhileKnownPeersAreServed() {
        TestNode router = startRouter();
        TestNode client = start(clientConfig());
        start(serverConfig());
        for (int i = 0; i < 500; i++) {
            inject(CLIENT, new Header().asPut(9, 0, 0, 0, 0), CLIENT, stranger(i, "o2ib"));
        }
        network.runUntilIdle();

        assertThat(records(router)).isEqualTo(NAMED_LIMIT);
        assertThat(router.statistics().drops()).containsKey(DropReason.PEER_LIMIT);
        assertThat(client.put(SERVER, 100).errno).isZero();
    }

    @Test
    void aNeighbourBeyondTheLimitIsServedOnceOthersHaveFallenSilent() {
        TestNode router = startRouter();
        TestNode client = start(clientConfig());
        for (int i = 1; i < LIMIT + 10; i++) {
            inject(stranger(i, "tcp"), ping(), stranger(i, "tcp"), ROUTER_TCP);
        }
        advanceSeconds(200);
        assertThat(records(router)).isEqualTo(LIMIT);
        assertThat(router.statistics().drops()).containsEntry(DropReason.PEER_LIMIT, 10L);
        assertThat(client.ping(ROUTER_TCP).routing()).isTrue();

        advanceSeconds(112);

        assertThat(start(config("127.0.1.21@tcp")).ping(ROUTER_TCP).routing()).isTrue();
        assertThat(router.peers()).extracting(PeerStatus::primary).contains(Nid.parse(CLIENT));
    }

    @Test
    void aSweepSparesConfiguredPeersAndThoseWithMessagesUnderWay() {
        Nid listed = Nid.parse("127.0.2.77@o2ib");
        TestNode router = start(routerConfig()
                .with(GlobalKey.MAX_PEER_NIDS, LIMIT)
                .withPeers(new PeerConfig(listed, true, List.of(listed), Origin.PROGRAM)));
        fabric.stall(SERVER);
        inject(CLIENT, new Header().asPut(9, 0, 0, 0, 0), CLIENT, SERVER);
        network.runUntilIdle();
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 100; i++) {
                inject(CLIENT, ping(), stranger(100 * round + i, "tcp"), ROUTER_TCP);
            }
            advanceSeconds(1);
            assertThat(router.peers()).extracting(PeerStatus::primary).contains(listed, Nid.parse(SERVER));
        }
    }

    @Test
    void pushesThatListMoreAndMoreNidsStayWithinTheLimit() {
        TestNode router = startRouter();
        TestNode client = start(config(CLIENT).with(GlobalKey.DISCOVERY, 0));
        for (int round = 0; round < 5; round++) {
            List<PingInfo.Ni> nis = Stream.concat(
                            Stream.of(CLIENT),
                            IntStream.range(150 * round, 150 * round + 150).mapToObj(i -> stranger(i, "tcp7")))
                    .map(nid -> new PingInfo.Ni(Nid.parse(nid), true))
                    .toList();
            push(client, PingCodec.encode(new PingInfo(true, true, false, round, nis)));
            assertThat(records(router)).isLessThanOrEqualTo(NAMED_LIMIT);
        }
        assertThat(records(router)).isEqualTo(NAMED_LIMIT);
        assertThat(router.peers().getFirst().lastAnswer().nis()).hasSize(NAMED_LIMIT);
    }

    private void push(TestNode from, byte[] image) {
        Buffer payload = new Buffer(from.platform.memory().allocate(image.length), 0, image.length);
        payload.memory().copyFrom(MemorySegment.ofArray(image));
        Target target = new Target(Nid.parse(ROUTER_TCP), 0, PING_BITS, 0);
        from.router.endpoint().put(target, 0, payload, false, (errno, length) -> {});
        network.runUntilIdle();
    }

    @Test
    void unsentResponsesAreLimitedForTheWholeNodeHoweverManyNeighboursAsk() {
        TestNode router = start(routerConfig());
        fabric.stall(CLIENT);
        for (int i = 0; i < 70_000; i++) {
            inject(stranger(i % 700, "tcp"), ping(), CLIENT, ROUTER_TCP);
        }
        network.runUntilIdle();

        assertThat(router.statistics().messagesInUse()).isEqualTo(65_536);
        assertThat(router.statistics().drops()).containsEntry(DropReason.RESPONSE_BACKLOG, 70_000L - 65_536);
    }

    @Test
    void aListedPeerHasAtMostMaxInterfacesNids() {
        List<Nid> nids = IntStream.range(0, 201)
                .mapToObj(i -> Nid.parse(stranger(i, "tcp")))
                .toList();
        PeerConfig peer = new PeerConfig(nids.getFirst(), true, nids, Origin.PROGRAM);

        assertThatThrownBy(() -> routerConfig().withPeers(peer))
                .hasMessageEndingWith("has 201 NIDs; max_interfaces is 200");
        assertThat(routerConfig()
                        .with(GlobalKey.MAX_INTERFACES, 201)
                        .withPeers(peer)
                        .peers())
                .hasSize(1);
    }

    @Test
    void pushesThatOutrunTheControlLoopAreNotTaken() {
        TestNode router = start(routerConfig());
        LaneHost lane = fabric.ni(ROUTER_TCP).laneHost(0);
        Header push = new Header()
                .asPut(0, PING_BITS, 0, 0, 0)
                .source(Nid.parse(CLIENT))
                .destination(Nid.parse(ROUTER_TCP));

        network.call(lane.loop(), () -> {
            for (int i = 0; i < 16_384 + 7; i++) {
                lane.received(lane.arrive(Nid.parse(CLIENT), push, 0), 0, HealthStatus.OK);
            }
            return true;
        });

        assertThat(router.statistics().drops()).containsExactly(Map.entry(DropReason.NO_MATCH, 7L));
    }
}
