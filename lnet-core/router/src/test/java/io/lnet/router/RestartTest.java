package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.endpoint.Target;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A site's only router is drained, stopped and started again. */
class RestartTest extends NetworkFixture {
    private static final int OST_REPLY_PORTAL = 4;
    private static final int OST_IO_PORTAL = 6;
    private static final int LOCK_CALLBACK_PORTAL = 15;
    private static final long XID = 0x6_4000L;
    private static final String DEAF = "127.0.1.21@tcp";

    @TempDir
    Path state;

    private TestNode router;
    private TestNode client;
    private TestNode server;

    @BeforeEach
    void startSite() {
        router = start(routerConfig(), state, false);
        client = start(clientConfig());
        server = start(serverConfig());
        advanceSeconds(3);
        assertThat(client.put(SERVER, 1).errno).isZero();
        // That looks like a request, which a stop would wait for.
        advanceSeconds(6);
    }

    @Test
    void aStopTellsTheNodesAndEndsWithinHalfASecondOfTheLastMessage() {
        assertThat(timeToPrepareAStop()).isLessThan(Duration.ofMillis(500));

        assertThat(client.routesUp()).containsExactly(false);
        assertThat(server.routesUp()).containsExactly(false);
    }

    @Test
    void aServerKeepsItsRouteUntilItHasSentItsLastReplies() {
        Target reply = new Target(Nid.parse(CLIENT), OST_REPLY_PORTAL, 8, 0);
        assertThat(network.await(server.startPut(reply, 8, false)).errno).isZero();
        network.runUntilIdle();

        CompletableFuture<Void> prepared = router.router.prepareToStop();
        network.advance(Duration.ofMillis(200));

        assertThat(client.routesUp()).containsExactly(false);
        assertThat(network.await(server.startPut(reply, 8, false)).errno).isZero();
        network.advance(Duration.ofMillis(500));
        assertThat(prepared).isDone();
        assertThat(server.routesUp()).containsExactly(false);
    }

    @Test
    void aStopWaitsForTheReplyToASlowRequestAndNoLonger() {
        send(server, CLIENT, OST_REPLY_PORTAL, 8);
        send(client, SERVER, OST_IO_PORTAL, XID);

        CompletableFuture<Void> prepared = router.router.prepareToStop();
        network.advance(Duration.ofMillis(2200));
        assertThat(client.routesUp()).containsExactly(true);
        // As after a write of 4 MiB.
        send(server, CLIENT, OST_REPLY_PORTAL, XID + 3);
        network.advance(Duration.ofMillis(800));

        assertThat(prepared).isDone();
        assertThat(server.routesUp()).containsExactly(false);
    }

    @Test
    void aRequestThatIsNeverAnsweredDoesNotKeepTheClientsWithoutARoute() {
        send(server, CLIENT, OST_REPLY_PORTAL, 8);
        send(client, SERVER, OST_IO_PORTAL, XID);

        CompletableFuture<Void> prepared = router.router.prepareToStop();

        network.advance(Duration.ofMillis(3200));
        assertThat(client.routesUp()).containsExactly(true);
        network.advance(Duration.ofMillis(600));
        assertThat(prepared).isDone();
    }

    @Test
    void onceTheClientsKnowAStopWaitsTwoSecondsForAReply() {
        CompletableFuture<Void> prepared = stopWithALaterRequestOpen();

        network.advance(Duration.ofMillis(1900));
        assertThat(client.routesUp()).containsExactly(false);
        assertThat(server.routesUp()).containsExactly(true);

        network.advance(Duration.ofMillis(300));
        assertThat(prepared).isDone();
    }

    @Test
    void aStopWaitsOnlyASecondForARequestThatNeedsALockOfAClientWithNoRoute() {
        CompletableFuture<Void> prepared = stopWithALaterRequestOpen();
        network.advance(Duration.ofMillis(100));

        send(server, CLIENT, LOCK_CALLBACK_PORTAL, 9);
        network.advance(Duration.ofMillis(1100));

        assertThat(prepared).isDone();
    }

    @Test
    void aClientThatWaitsForItsReplyLearnsOfTheStopBeforeItGetsIt() {
        send(server, CLIENT, OST_REPLY_PORTAL, 8);
        send(client, SERVER, OST_IO_PORTAL, XID);
        CompletableFuture<Void> prepared = router.router.prepareToStop();
        send(server, CLIENT, OST_REPLY_PORTAL, XID);
        network.advance(Duration.ofMillis(200));
        send(client, SERVER, OST_IO_PORTAL, XID + 64);
        network.advance(Duration.ofMillis(400));

        // The server needs a lock back before it can answer.
        assertThat(client.routesUp()).containsExactly(true);
        assertThat(server.put(CLIENT, 1).errno).isZero();
        long arrivals = client.statistics().drop().count();
        send(server, CLIENT, OST_REPLY_PORTAL, XID + 64);
        while (client.routesUp().getFirst()) {
            network.advance(Duration.ofMillis(10));
        }

        // No portal of the client takes a reply, so it counts one as a drop.
        assertThat(client.statistics().drop().count()).isEqualTo(arrivals);
        network.advance(Duration.ofMillis(350));
        assertThat(client.statistics().drop().count()).isEqualTo(arrivals + 1);
        network.await(prepared);
        assertThat(router.statistics().drop().count()).isZero();
    }

    @Test
    void aCloseEndsTheRepliesThatAStopHolds() {
        assertThat(stopWithALaterRequestOpen()).isNotDone();
        send(server, CLIENT, OST_REPLY_PORTAL, XID + 64);

        stop(router);

        assertThat(router.statistics().drop().count()).isPositive();
    }

    @Test
    void aNodeWithoutDiscoveryLearnsAtOnceOfAStopAndOfTheReturn() {
        TestNode node = startNodeWithoutDiscovery();

        timeToPrepareAStop();
        assertThat(node.routesUp()).containsExactly(false);
        restart(Duration.ofSeconds(140), false);

        assertThat(node.routesUp()).containsExactly(true);
    }

    @Test
    void aRouterWithoutDiscoveryHasItsNodesCheckItWhenItIsBack() {
        timeToPrepareAStop();
        stop(router);
        advanceSeconds(140);

        router = start(routerConfig().with(GlobalKey.DISCOVERY, 0), state, false);

        assertThat(client.routesUp()).containsExactly(true);
    }

    @Test
    void aStopForwardsForANodeThatCannotBeToldButOnlyForTwoSeconds() {
        TestNode deaf = startDeafNode();
        long startNs = network.nowNs();

        CompletableFuture<Void> prepared = router.router.prepareToStop();
        while (!prepared.isDone()) {
            assertThat(deaf.post(SERVER)).isZero();
            network.advance(Duration.ofMillis(100));
        }

        assertThat(Duration.ofNanos(network.nowNs() - startNs))
                .isBetween(Duration.ofSeconds(2), Duration.ofMillis(2200));
        // The one that failed is the router's own request for a check.
        assertThat(router.statistics().drop().count()).isOne();
    }

    @Test
    void theNodesHaveTheirRoutesAsSoonAsTheRouterIsBack() {
        // Long enough for the nodes' checks to have backed off.
        restart(Duration.ofSeconds(140), false);

        assertThat(client.routesUp()).containsExactly(true);
        assertThat(server.routesUp()).containsExactly(true);
        assertThat(client.put(SERVER, 1).errno).isZero();
    }

    @Test
    void aGreetingWhosePushFailsIsRepeated() {
        timeToPrepareAStop();
        fabric.outcome = hop -> hop.header().type() == MessageType.PUT ? HealthStatus.LOCAL_ERROR : HealthStatus.OK;
        restart(Duration.ofSeconds(140), false);
        assertThat(client.routesUp()).containsExactly(false);

        fabric.outcome = hop -> HealthStatus.OK;
        advanceSeconds(2);

        assertThat(client.routesUp()).containsExactly(true);
    }

    @Test
    void theNeighboursAreKnownAfterACrashToo() throws IOException {
        advanceSeconds(31);

        assertThat(Files.readAllLines(state.resolve("neighbours")))
                .startsWith("version 1")
                .containsExactlyInAnyOrder("version 1", CLIENT, SERVER);
    }

    @Test
    void whatCanBeReadOfADamagedFileIsUsed() throws IOException {
        timeToPrepareAStop();
        stop(router);
        Files.write(
                state.resolve("neighbours"),
                ("version 1\n\0\377junk\n" + ROUTER_TCP + "\n10.9.9.9@tcp7\n" + CLIENT + "\n127.0.2.")
                        .getBytes(StandardCharsets.ISO_8859_1));
        advanceSeconds(140);

        router = start(routerConfig(), state, false);

        assertThat(client.routesUp()).containsExactly(true);
        assertThat(server.routesUp()).containsExactly(false);
    }

    @Test
    void aDrainOutlastsARestartAndANewConfigurationUntilItIsUndone() {
        drain(true);
        restart(Duration.ofSeconds(1), false);
        network.await(router.router.management().update(config -> routerConfig()));
        advanceSeconds(200);
        assertThat(forwarding().drained()).isTrue();
        assertThat(client.routesUp()).containsExactly(false);

        drain(false);

        assertThat(client.put(SERVER, 1).errno).isZero();
        restart(Duration.ofSeconds(1), false);
        assertThat(client.routesUp()).containsExactly(true);
    }

    @Test
    void aRouterThatStartsDrainedCanBeTestedAndStaysDrained() {
        restart(Duration.ofSeconds(1), true);
        restart(Duration.ofSeconds(1), false);

        assertThat(router.ping(SERVER).nis()).hasSize(1);
        assertThat(client.routesUp()).containsExactly(false);
    }

    @Test
    void aDrainKnowsWhichNeighboursHaveSeenIt() {
        startDeafNode();

        drain(true);

        assertThat(forwarding().unaware()).containsExactly(Nid.parse(DEAF));
        advanceSeconds(61);
        assertThat(forwarding().unaware()).isEmpty();
        assertThat(forwarding().state()).isEqualTo(ForwardingStatus.State.DRAINING);
    }

    @Test
    void aDrainThatCannotBeSavedTakesEffectAndSaysSo() throws IOException {
        Files.createDirectory(state.resolve("drained.partial"));

        assertThatThrownBy(() -> drain(true)).hasMessageContaining("cannot write");

        assertThat(client.routesUp()).containsExactly(false);
    }

    private void send(TestNode from, String to, int portal, long matchBits) {
        Target target = new Target(Nid.parse(to), portal, matchBits, 0);
        assertThat(network.await(from.startPut(target, 8, false)).errno).isZero();
        network.runUntilIdle();
    }

    /** No push reaches it. */
    private TestNode startDeafNode() {
        TestNode deaf = startNodeWithoutDiscovery();
        fabric.outcome = hop -> hop.header().type() == MessageType.PUT
                        && hop.header().destination().is(Nid.parse(DEAF))
                ? HealthStatus.REMOTE_ERROR
                : HealthStatus.OK;
        return deaf;
    }

    private TestNode startNodeWithoutDiscovery() {
        TestNode deaf = start(config(DEAF).withRoutes(route("o2ib", ROUTER_TCP)).with(GlobalKey.DISCOVERY, 0));
        advanceSeconds(3);
        return deaf;
    }

    private Duration timeToPrepareAStop() {
        long startNs = network.nowNs();
        network.await(router.router.prepareToStop());
        return Duration.ofNanos(network.nowNs() - startNs);
    }

    private void restart(Duration absence, boolean drained) {
        timeToPrepareAStop();
        stop(router);
        network.advance(absence);
        router = start(routerConfig(), state, drained);
    }

    private void drain(boolean drained) {
        network.await(router.router.management().drain(drained));
        network.runUntilIdle();
    }

    private ForwardingStatus forwarding() {
        return network.await(router.router.management().forwarding());
    }

    /** The reply that the stop first waits for has come, and replies have been held for a second, so the clients are about to be told. */
    private CompletableFuture<Void> stopWithALaterRequestOpen() {
        send(server, CLIENT, OST_REPLY_PORTAL, 8);
        send(client, SERVER, OST_IO_PORTAL, XID);
        CompletableFuture<Void> prepared = router.router.prepareToStop();
        network.advance(Duration.ofMillis(100));
        send(client, SERVER, OST_IO_PORTAL, XID + 64);
        send(server, CLIENT, OST_REPLY_PORTAL, XID);
        network.advance(Duration.ofSeconds(1));
        return prepared;
    }
}
