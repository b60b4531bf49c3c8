package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.io.HostInterface;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.config.BufferCounts;
import io.lnet.network.site.Cluster.Gateway;
import io.lnet.network.site.Cluster.Member;
import io.lnet.testkit.node.Leaks;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A node that is slow, or that pauses, is not taken for dead. */
@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource({"tcp, 1", "tcp, 8", "o2ib, 1", "o2ib, 8"})
class SlowNodesTest {
    private static final int CLIENTS = 1;
    private static final int SERVERS = 2;

    @Parameter(0)
    String net;

    @Parameter(1)
    int loops;

    private Cluster cluster;
    private Gateway gateway;
    private Member server;

    private void start(int largeBuffers) {
        cluster = new Cluster(loops, net, "tcp");
        gateway = cluster.startRouter(
                cluster.routerConfig(CLIENTS).withBuffers(new BufferCounts(2048, 16_384, largeBuffers)));
        server = cluster.join(SERVERS, 1).getFirst();
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void aClientThatPausesForThirtySecondsGetsItsWholeBacklog() {
        start(1024);
        List<Member> clients = cluster.join(CLIENTS, 2);
        Member paused = clients.getFirst();
        paused.host().freeze(true);
        server.queue().send(paused.nid(), 32, Header.MTU);

        new Bystanders(cluster.network)
                .puts(server.queue(), clients.getLast().nid())
                .assertUnharmedFor(Duration.ofSeconds(30));
        paused.host().freeze(false);
        cluster.network.advance(Duration.ofSeconds(1));

        assertThat(paused.queue().received()).isEqualTo(32);
        assertThat(cluster.drops(gateway)).isEmpty();
    }

    @Test
    void aPausedClientKeepsItsBacklogWhileSlowOnesFillThePool() {
        start(128);
        List<Member> slow = cluster.join(CLIENTS, 8);
        Member paused = cluster.join(CLIENTS, 1).getFirst();
        paused.host().freeze(true);
        slow.forEach(client -> cluster.network.throttle(Cluster.address(client.nid()), 100_000));
        for (int round = 0; round < 30; round++) {
            slow.forEach(client -> server.queue().send(client.nid(), 2, 10_000));
            server.queue().send(paused.nid(), 1, 10_000);
        }

        cluster.network.advance(Duration.ofSeconds(10));
        assertThat(slow).allMatch(client -> client.queue().received() == 60);
        paused.host().freeze(false);
        cluster.network.advance(Duration.ofSeconds(1));

        assertThat(paused.queue().received()).isEqualTo(30);
        assertThat(cluster.drops(gateway)).isEmpty();
    }

    @ParameterizedTest(name = "socket buffers of {0} bytes")
    @ValueSource(ints = {4096, 400_000})
    void aClientThatTakesSecondsForEachMessageHoldsItsSenderBackAndLosesNothing(int socketBytes) {
        start(4);
        cluster.network.socketBufferBytes(socketBytes);
        Member slow = cluster.join(CLIENTS, 1).getFirst();
        cluster.network.throttle(Cluster.address(slow.nid()), 50_000);
        server.queue().send(slow.nid(), 12, 100_000);

        cluster.network.advance(Duration.ofSeconds(30));

        assertThat(slow.queue().received()).isEqualTo(12);
        assertThat(cluster.drops(gateway)).isEmpty();
    }

    @Test
    void clientsThatTakeSecondsToSendEachMessageLoseNothing() {
        start(4);
        List<Member> slow = cluster.join(CLIENTS, 4);
        slow.forEach(client -> cluster.network.throttle(Cluster.address(client.nid()), 50_000));
        slow.forEach(client -> client.queue().send(server.nid(), 2, 100_000));

        cluster.network.advance(Duration.ofSeconds(30));

        assertThat(server.queue().received()).isEqualTo(8);
        assertThat(cluster.drops(gateway)).isEmpty();
    }

    @Test
    void aSlowClientThatReadsAndWritesAtOnceLosesNothing() {
        start(8);
        Member slow = cluster.join(CLIENTS, 1).getFirst();
        cluster.network.throttle(Cluster.address(slow.nid()), 100_000);
        server.queue().send(slow.nid(), 12, 100_000);
        cluster.network.advance(Duration.ofMillis(100));
        slow.queue().send(server.nid(), 12, 100_000);

        cluster.network.advance(Duration.ofSeconds(40));

        assertThat(cluster.drops(gateway)).isEmpty();
        assertThat(slow.queue().received() + server.queue().received()).isEqualTo(24);
    }

    @Test
    void clientsBehindABusyAdapterLoseNothingThoughItShowsNoProgress() {
        cluster = new Cluster(loops, Cluster.ADAPTER, net);
        Nid busy = cluster.nid(CLIENTS, 1);
        gateway = cluster.startRouter(
                cluster.routerConfig(CLIENTS).withBuffers(new BufferCounts(2048, 16_384, 6)),
                cluster.network.addHost(loops).addInterface(new HostInterface("ib0", busy.ipAddress(), true, 8, -1)));
        server = cluster.join(SERVERS, 1).getFirst();
        List<Member> clients = cluster.join(CLIENTS, 12);
        cluster.network.throttle(Cluster.address(busy), 1_000_000);
        for (int round = 0; round < 3; round++) {
            clients.forEach(client -> server.queue().send(client.nid(), 1, 100_000));
        }

        cluster.network.advance(Duration.ofSeconds(10));

        assertThat(cluster.drops(gateway)).isEmpty();
        assertThat(clients).allMatch(client -> client.queue().received() == 3);
    }

    @Test
    void aPausedClientKeepsItsBacklogWhenOneWithAHugeBacklogDiesLater() {
        start(1024);
        List<Member> clients = cluster.join(CLIENTS, 3);
        clients.forEach(client -> client.host().freeze(true));
        server.queue().send(clients.get(0).nid(), 32, 10_000);
        cluster.network.advance(Duration.ofSeconds(1));
        server.queue().send(clients.get(1).nid(), 1000, 10_000);
        server.queue().send(clients.get(2).nid(), 400, 10_000);

        cluster.network.advance(Duration.ofSeconds(10));
        clients.getFirst().host().freeze(false);
        cluster.network.advance(Duration.ofSeconds(1));

        assertThat(clients.getFirst().queue().received()).isEqualTo(32);
    }

    @Test
    void aSlowClientLosesNothingWhileHundredsDieAroundIt() {
        start(1024);
        Member slow = cluster.join(CLIENTS, 1).getFirst();
        Member other = cluster.join(SERVERS, 1).getFirst();
        List<Member> victims = cluster.join(CLIENTS, 200);
        cluster.network.throttle(Cluster.address(slow.nid()), 40_000);
        other.queue().send(slow.nid(), 16, 10_000);
        victims.forEach(cluster::cutPower);
        victims.forEach(victim -> server.queue().send(victim.nid(), 32, 10_000));

        cluster.network.advance(Duration.ofSeconds(10));

        assertThat(slow.queue().received()).isEqualTo(16);
        assertThat(cluster.drops(gateway)).containsOnlyKeys(DropReason.PEER_STALLED, DropReason.UNACKNOWLEDGED);
    }

    @Test
    void aClientThatPausesWithAHugeBacklogLosesOnlyWhatDidNotFit() {
        start(64);
        Member paused = cluster.join(CLIENTS, 1).getFirst();
        paused.host().freeze(true);
        server.queue().send(paused.nid(), 100, 10_000);

        cluster.network.advance(Duration.ofSeconds(10));
        paused.host().freeze(false);
        cluster.network.advance(Duration.ofSeconds(1));

        assertThat(paused.queue().received()).isBetween(64 / 2, 64);
        assertThat(cluster.drops(gateway))
                .containsOnlyKeys(DropReason.PEER_STALLED)
                .containsValue(100L - paused.queue().received());
    }

    @ParameterizedTest(name = "{0} destinations")
    @ValueSource(ints = {1, 2})
    void aBacklogStaysWithItsSenderOnlyIfNothingElseCanBeBehindItAndItWouldBeSpliced(int destinations) {
        start(1024);
        cluster.network.socketBufferBytes(65_536);
        List<Member> clients = cluster.join(CLIENTS, destinations);
        cluster.network.throttle(Cluster.address(clients.getFirst().nid()), 100_000_000);
        cluster.network.throttle(Cluster.address(server.nid()), 400_000_000);
        clients.reversed().forEach(client -> server.queue().send(client.nid(), 100, 131_072));

        cluster.network.advance(Duration.ofSeconds(1));

        int mostInUse = cluster.network.await(gateway.router().administration().routing()).loops().stream()
                .mapToInt(pools -> pools.large().max() - pools.large().min())
                .sum();
        assertThat(mostInUse <= 20).as("%d in use", mostInUse).isEqualTo(destinations == 1 && net.equals("tcp"));
        assertThat(clients).allMatch(client -> client.queue().received() == 100);
    }

    @Test
    void theQueueOfAClientThatIsKilledDoesNotOutliveIt() {
        start(1024);
        Member killed = cluster.join(CLIENTS, 1).getFirst();
        killed.host().freeze(true);
        server.queue().send(killed.nid(), 500, 10_000);
        cluster.network.advance(Duration.ofSeconds(1));

        killed.host().crash(true);
        cluster.network.advance(Duration.ofSeconds(10));

        assertThat(cluster.network.await(Leaks.of(gateway.router().administration())))
                .noneMatch(held -> held.contains("buffers"));
    }

    @Test
    void neitherADialNorAStalledClientHoldsCreditsOfTheNi() {
        start(1024);
        Member frozen = cluster.join(CLIENTS, 1).getFirst();
        frozen.host().freeze(true);
        server.queue().send(frozen.nid(), 16, 10_000);
        cluster.network.advance(Duration.ofMillis(100));
        assertThat(heldNiCredits()).isEqualTo(8);
        cluster.network.advance(Duration.ofMillis(400));
        assertThat(heldNiCredits()).isZero();

        cluster.network.blackHole(Cluster.address(cluster.nid(CLIENTS, 200)));
        server.queue().send(cluster.nid(CLIENTS, 200), 16, 10_000);
        cluster.network.advance(Duration.ofMillis(1));
        assertThat(heldNiCredits()).isZero();
    }

    private int heldNiCredits() {
        Credits credits = cluster.network
                .await(gateway.router().administration().nis())
                .getFirst()
                .credits();
        return credits.max() - credits.available();
    }
}
