package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.internal.config.RouterConfig;
import io.lnet.network.site.Cluster.Gateway;
import io.lnet.network.site.Cluster.Member;
import io.lnet.testkit.node.Leaks;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Nodes die, and the others neither wait for a second nor lose a message, before and after the LNDs' timeout. */
@ParameterizedClass(name = "{1} dead on {0}, {2} loops")
@MethodSource("cases")
class DeadNodesTest {
    private static final int CLIENTS = 1;
    private static final int SERVERS = 2;
    private static final Duration PAST_THE_TIMEOUT = Duration.ofSeconds(70);
    private static final int MESSAGES_UNDER_WAY = 32;

    @Parameter(0)
    String net;

    @Parameter(1)
    int dead;

    @Parameter(2)
    int loops;

    private Cluster cluster;
    private Gateway gateway;
    private Member server;
    private Bystanders bystanders;

    static Stream<Arguments> cases() {
        Stream<Arguments> all = Stream.of("tcp", "o2ib")
                .flatMap(net -> Stream.of(1, 40, 1000)
                        .flatMap(dead -> Stream.of(1, 8).map(loops -> Arguments.of(net, dead, loops))));
        return Stream.concat(all, Stream.of(Arguments.of(Cluster.ADAPTER, 1000, 8)));
    }

    /** The bystanders are the server's traffic with a healthy client, an unrelated pair, and their gateway pings. */
    private void start(UnaryOperator<RouterConfig> change) {
        cluster = new Cluster(loops, net, net.equals("tcp") ? "o2ib" : "tcp");
        gateway = cluster.startRouter(change.apply(cluster.routerConfig(CLIENTS)));
        List<Member> servers = cluster.join(SERVERS, 2);
        List<Member> clients = cluster.join(CLIENTS, 2);
        server = servers.getFirst();
        bystanders = new Bystanders(cluster.network);
        for (int i = 0; i < 2; i++) {
            bystanders
                    .puts(servers.get(i).queue(), clients.get(i).nid())
                    .puts(clients.get(i).queue(), servers.get(i).nid())
                    .pings(servers.get(i).queue(), cluster.nid(SERVERS, 2))
                    .pings(clients.get(i).queue(), cluster.nid(CLIENTS, 1));
        }
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    /** A shorter message takes a large buffer all the same, and spares the test gigabytes of copying. */
    private int bulkBytes() {
        return dead == 1 ? Header.MTU : 10_000;
    }

    private void sendToEachAfter(Consumer<Member> fault, int bytes) {
        List<Member> victims = cluster.join(CLIENTS, dead);
        victims.forEach(fault);
        victims.forEach(victim -> server.queue().send(victim.nid(), MESSAGES_UNDER_WAY, bytes));
    }

    @Test
    void aServerHasBulkUnderWayToClientsThatLosePower() {
        start(config -> config);
        sendToEachAfter(cluster::cutPower, bulkBytes());

        bystanders.assertUnharmedFor(PAST_THE_TIMEOUT);

        cluster.network.advance(Duration.ofMinutes(10).plusMillis(123));
        assertThat(cluster.network.await(Leaks.of(gateway.router().administration())))
                .noneMatch(held -> held.contains("buffer") || held.contains("credits"));
    }

    @Test
    void aServerHasBulkUnderWayToClientsThatFreeze() {
        start(config -> config);
        sendToEachAfter(victim -> victim.host().freeze(true), bulkBytes());

        bystanders.assertUnharmedFor(PAST_THE_TIMEOUT);
    }

    @Test
    void aServerHasSmallMessagesUnderWayToClientsThatLosePower() {
        start(config -> config);
        sendToEachAfter(cluster::cutPower, 1000);

        bystanders.assertUnharmedFor(PAST_THE_TIMEOUT);
    }

    @Test
    void clientsThatAreOffMustBeDialledAndSoMustAHealthyOne() {
        start(config -> config);
        for (int i = 0; i < dead; i++) {
            Nid off = cluster.newNid(CLIENTS);
            cluster.network.blackHole(Cluster.address(off));
            server.queue().send(off, 1, 256);
        }
        Member undialled = cluster.join(CLIENTS, 1).getFirst();
        cluster.network.resetConnections(Cluster.address(undialled.nid()));
        cluster.network.advance(Duration.ofMillis(10));

        bystanders.puts(server.queue(), undialled.nid()).assertUnharmedFor(PAST_THE_TIMEOUT);
    }

    @Test
    void clientsLosePowerWhileManyServersSendToThem() {
        start(config -> config);
        loseClientsOfManyServers();
    }

    @Test
    void aSitesFewCreditsDoNotBringTheStallsBack() {
        NiTunables few = new NiTunables(180, 8, 1, 8);
        start(config -> config.withNis(
                config.nis().stream().map(ni -> ni.withTunables(few)).toArray(NiConfig[]::new)));
        loseClientsOfManyServers();
    }

    private void loseClientsOfManyServers() {
        List<Member> servers = cluster.join(SERVERS, 39);
        List<Member> victims = cluster.join(CLIENTS, dead);
        victims.forEach(cluster::cutPower);
        for (int i = 0; i < Math.max(dead, 40); i++) {
            Member from = i % 40 == 0 ? server : servers.get(i % 40 - 1);
            from.queue().send(victims.get(i % dead).nid(), MESSAGES_UNDER_WAY, 10_000);
        }

        bystanders.assertUnharmedFor(PAST_THE_TIMEOUT);
    }

    @Test
    void clientsLosePowerWhileTheyWriteToTheBystandersServer() {
        start(config -> config);
        List<Member> victims = cluster.join(CLIENTS, dead);
        victims.forEach(victim -> cluster.network.throttle(Cluster.address(victim.nid()), 500_000));
        victims.forEach(victim -> victim.queue().send(server.nid(), 8, Header.MTU));
        cluster.network.advance(Duration.ofMillis(20));
        victims.forEach(cluster::cutPower);

        bystanders.assertUnharmedFor(PAST_THE_TIMEOUT);
    }

    @Test
    void aPoolCannotGrowToItsSizeAndNodesFreeze() {
        start(config -> config);
        bystanders.assertUnharmedFor(Duration.ofMillis(100));
        gateway.host().limitPayloadSlabs(7);
        List<Member> senders = cluster.join(SERVERS, 40);
        List<Member> victims = cluster.join(CLIENTS, Math.max(dead, 4));
        victims.forEach(victim -> victim.host().freeze(true));
        for (int i = 0; i < Math.max(victims.size(), senders.size()); i++) {
            senders.get(i % 40).queue().send(victims.get(i % victims.size()).nid(), MESSAGES_UNDER_WAY, 10_000);
        }

        bystanders.assertUnharmedFor(PAST_THE_TIMEOUT);
    }
}
