package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouterConfig;
import io.lnet.testkit.node.Leaks;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ForwardingTest extends NetworkFixture {
    private TestNode router;
    private TestNode client;
    private TestNode server;

    private void startAll(RouterConfig routerConfig) {
        router = start(routerConfig.with(GlobalKey.DISCOVERY, 0));
        client = start(clientConfig().with(GlobalKey.DISCOVERY, 0));
        server = start(serverConfig().with(GlobalKey.DISCOVERY, 0));
    }

    private static Header put(String from, String to, int size) {
        return new Header()
                .asPut(TestNode.PORTAL, size, 0, 0, size)
                .source(Nid.parse(from))
                .destination(Nid.parse(to));
    }

    private List<CompletableFuture<TestNode.Outcome>> startPuts(int count, int size) {
        List<CompletableFuture<TestNode.Outcome>> puts = IntStream.range(0, count)
                .mapToObj(i -> client.startPut(SERVER, size))
                .toList();
        network.runUntilIdle();
        return puts;
    }

    private void assertAllArrive(List<CompletableFuture<TestNode.Outcome>> puts) {
        fabric.unstall();
        assertThat(puts).allSatisfy(put -> assertThat(network.await(put).errno).isZero());
        assertThat(server.received).hasSameSizeAs(puts);
    }

    @Test
    void putsAndGetsOfEveryPoolSizeCrossIntactAndAreCounted() {
        startAll(routerConfig());
        int[] sizes = {0, 1, 4096, 4097, Header.MTU};
        for (int size : sizes) {
            assertThat(client.put(SERVER, size).bytes).hasSize(size);
            assertThat(server.received.getLast()).isEqualTo(Bytes.pattern(size));
            assertThat(client.get(SERVER, size).bytes).isEqualTo(Bytes.pattern(size));
        }
        network.runUntilIdle();
        assertThat(router.statistics().route())
                .isEqualTo(new Statistics.Volume(
                        4L * sizes.length, 2L * IntStream.of(sizes).sum()));
        assertThat(router.statistics().drop().count()).isZero();
    }

    @Test
    void theHeaderIsPassedOnUnchanged() {
        startAll(routerConfig());
        Header sent = put(CLIENT, SERVER, 3).pids(77, 88);
        fabric.inject(CLIENT, ROUTER_TCP, sent);
        network.runUntilIdle();
        byte[] before = new byte[Header.BYTES];
        byte[] after = new byte[Header.BYTES];
        sent.writeTo(MemorySegment.ofArray(before), 0);
        fabric.requests().getLast().header().writeTo(MemorySegment.ofArray(after), 0);
        assertThat(after).isEqualTo(before);
    }

    @Test
    void aMessageThatHasItsBufferHoldsNothingOfItsSenders() {
        NiConfig tcp = NiConfig.of(Nid.parse(ROUTER_TCP)).withTunables(new NiTunables(180, 8, 3, 256));
        startAll(RouterConfig.of(tcp, NiConfig.of(Nid.parse(ROUTER_IB))).withRouting(true));
        fabric.stall(SERVER);
        List<CompletableFuture<TestNode.Outcome>> puts = startPuts(20, 5000);
        assertThat(router.peerNi(CLIENT).bufferCredits().available()).isEqualTo(3);
        assertThat(router.peerNi(SERVER).queuedBytes()).isEqualTo(20 * 5000);
        assertAllArrive(puts);
    }

    @Test
    void anEmptyPoolMakesMessagesWaitAndLeavesTheOtherPoolsAndPingsAlone() {
        startAll(routerConfig().withBuffers(new BufferCounts(16, 16, 1)));
        fabric.stall(SERVER);
        List<CompletableFuture<TestNode.Outcome>> puts = startPuts(3, 5000);
        assertThat(router.largePool()).isEqualTo(new Credits(1, -2, -2));
        assertThat(network.await(router.router.administration().routing()).loops())
                .hasSize(loops)
                .allMatch(pools -> pools.small().available() == pools.small().max());
        assertThat(client.ping(ROUTER_TCP).routing()).isTrue();
        assertAllArrive(puts);
    }

    @Test
    void sendsWaitForPeerCreditsAndThenForNiCredits() {
        NiConfig tcp = NiConfig.of(Nid.parse(ROUTER_TCP)).withTunables(new NiTunables(180, 32, 0, 256));
        NiConfig ib = NiConfig.of(Nid.parse(ROUTER_IB)).withTunables(new NiTunables(180, 4, 0, 2));
        startAll(RouterConfig.of(tcp, ib).withRouting(true));
        fabric.stall(SERVER);
        int idleCredits = router.ni(ROUTER_IB).credits().max();
        List<CompletableFuture<TestNode.Outcome>> puts = startPuts(10, 1);
        assertThat(router.peerNi(SERVER).sendCredits().available()).isEqualTo(4 - 10);
        assertThat(router.ni(ROUTER_IB).credits().available()).isEqualTo(idleCredits - 4);
        assertThat(fabric.requests())
                .filteredOn(hop -> hop.to().equals(Nid.parse(SERVER)))
                .hasSize(2);
        assertAllArrive(puts);
    }

    @Test
    void aPeerWithOneBufferCreditMaySendOnTwoNisAtOnce() {
        NiTunables oneBuffer = new NiTunables(180, 8, 1, 256);
        String second = "127.0.1.11@tcp";
        startAll(RouterConfig.of(
                        NiConfig.of(Nid.parse(ROUTER_TCP)).withTunables(oneBuffer),
                        NiConfig.of(Nid.parse(second)).withTunables(oneBuffer),
                        NiConfig.of(Nid.parse(ROUTER_IB)))
                .withRouting(true));
        fabric.inject(CLIENT, ROUTER_TCP, put(CLIENT, SERVER, 5000));
        fabric.inject(CLIENT, second, put(CLIENT, SERVER, 5000));
        network.runUntilIdle();
        assertThat(router.peerNi(CLIENT).bufferCredits()).isEqualTo(new Credits(1, 1, -1));
        assertThat(server.received).hasSize(2);
    }

    @Test
    void aBufferWhoseTransferWasCutShortReturnsOnlyAfterTheFlush() {
        startAll(routerConfig());
        fabric.cutShort = hop -> hop.from().equals(Nid.parse(ROUTER_IB)) && MemoryFabric.isRequest(hop);
        client.post(SERVER);
        assertThat(router.statistics().drops()).containsEntry(DropReason.SEND_FAILED, 1L);
        assertThat(network.await(Leaks.of(router.router.administration())))
                .containsExactly("messages in use: 1", "small buffers: 1");
        fabric.flushes.getFirst().run();
        fabric.flushes.getFirst().run();
        network.runUntilIdle();
        assertThat(network.await(Leaks.of(router.router.administration()))).isEmpty();
    }

    @Test
    void illegalHeadersAreProtocolErrors() {
        startAll(routerConfig());
        fabric.inject(CLIENT, ROUTER_TCP, put(CLIENT, "127.0.1.99@tcp", 1));
        fabric.inject(CLIENT, ROUTER_TCP, put(CLIENT, ROUTER_IB, 1));
        fabric.inject(CLIENT, ROUTER_TCP, put(CLIENT, SERVER, Header.MTU + 1));
        fabric.inject(CLIENT, ROUTER_TCP, put(CLIENT, SERVER, -1));
        network.runUntilIdle();
        assertThat(fabric.violations)
                .satisfiesExactly(
                        first -> assertThat(first).contains("straight to its destination"),
                        second -> assertThat(second).contains("another of this node's nets"),
                        third -> assertThat(third).contains("1048577 bytes"),
                        fourth -> assertThat(fourth).contains("4294967295 bytes"));
        assertThat(router.statistics().errors()).isEqualTo(4);
    }

    @Test
    void aNodeWithRoutingOffSaysSoAndDrops() {
        startAll(routerConfig().withRouting(false));
        assertThat(client.routesUp()).containsExactly(false);
        assertThat(client.put(SERVER, 1).errno).isEqualTo(Errno.EHOSTUNREACH);
        fabric.inject(CLIENT, ROUTER_TCP, put(CLIENT, SERVER, 5));
        network.runUntilIdle();
        assertThat(router.statistics().drops()).containsOnlyKeys(DropReason.ROUTING_OFF);
        assertThat(router.statistics().drop()).isEqualTo(new Statistics.Volume(1, 5));
    }

    @Test
    void aMessageForAnUnknownNetIsDropped() {
        startAll(routerConfig());
        fabric.inject(CLIENT, ROUTER_TCP, put(CLIENT, "127.0.9.1@tcp9", 5));
        network.runUntilIdle();
        assertThat(router.statistics().drops()).containsOnlyKeys(DropReason.NO_ROUTE);
    }

    @Test
    void aNextHopThatIsDownTiesUpOneBufferAndServesAgainWhenItReturns() {
        startAll(routerConfig());
        stop(server);
        client.post(SERVER);
        assertThat(router.peerNi(SERVER).up()).isFalse();
        fabric.stall(SERVER);
        for (int i = 0; i < 5; i++) {
            client.post(SERVER);
        }
        assertThat(router.statistics().drops()).containsEntry(DropReason.PEER_DOWN, 4L);
        server = start(config(SERVER));
        fabric.unstall();
        network.runUntilIdle();
        assertThat(server.received).hasSize(1);
        assertThat(router.peerNi(SERVER).up()).isTrue();
    }

    @Test
    void aPeerThatWasIdleForADayIsStillServed() {
        router = start(routerConfig());
        client = start(clientConfig().with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 0));
        server = start(serverConfig().with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 0));
        assertThat(client.put(SERVER, 1).errno).isZero();
        advanceSeconds(86_400);
        assertThat(client.put(SERVER, 1).errno).isZero();
    }

    @Test
    void aMessageFromAnUnexpectedGatewayIsDroppedOnlyIfAsked() {
        server = start(serverConfig().with(GlobalKey.DROP_ASYM_ROUTE, 1));
        fabric.inject("127.0.2.99@o2ib", SERVER, put(CLIENT, SERVER, 1));
        fabric.inject(ROUTER_IB, SERVER, put(CLIENT, SERVER, 2));
        network.runUntilIdle();
        assertThat(server.received)
                .singleElement()
                .satisfies(bytes -> assertThat(bytes).hasSize(2));
        assertThat(server.statistics().drops()).containsEntry(DropReason.ASYMMETRIC_ROUTE, 1L);
    }
}
