package io.lnet.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Target;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.Observer;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.internal.observe.TrafficReport.Row;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.sim.PlannedBug;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.traffic.Rpcs;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A client and a server on different loops of a real router, in the simulation. */
class TrafficAccountingTest {
    private static final String CLIENT = "127.1.0.2@tcp1";
    private static final String SERVER = "127.2.0.3@tcp2";
    private static final int BEHIND_THE_EARLY_REPLY = 224;

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final SimulatedPlatform platform = network.addHost(8);
    private final TrafficAccounting accounting = new TrafficAccounting(platform);
    private final Router router = start(
            platform,
            RouterConfig.of(ni("127.1.0.1@tcp1"), ni("127.2.0.1@tcp2")).withRouting(true));
    private final Router client = node(CLIENT, "tcp2", "127.1.0.1@tcp1");
    private final Router server = node(SERVER, "tcp1", "127.2.0.1@tcp2");

    private static NiConfig ni(String nid) {
        return NiConfig.of(Nid.parse(nid));
    }

    private Router node(String nid, String remote, String gateway) {
        return start(
                network.addHost(1),
                RouterConfig.of(ni(nid)).withRoutes(RouteConfig.of(NetId.parse(remote), Nid.parse(gateway))));
    }

    private static Router start(SimulatedPlatform host, RouterConfig config) {
        Router node = new Router(host, config.with(GlobalKey.DISCOVERY, 0));
        node.bind(new TcpLnd());
        return node;
    }

    @BeforeEach
    void observe() {
        router.bind(accounting);
        network.advance(Duration.ofSeconds(3));
    }

    @AfterEach
    void stop() {
        List.of(client, server, router).forEach(node -> network.await(node.close()));
        network.close();
    }

    private void request(long id, byte[] payload) {
        Rpcs.put(client.endpoint(), new Target(Nid.parse(SERVER), 6, id << 6, 0), payload);
        network.runUntilIdle();
    }

    private void replyAfter(int millis, long id, int offset) {
        network.advance(Duration.ofMillis(millis));
        Rpcs.put(server.endpoint(), new Target(Nid.parse(CLIENT), 4, (id << 6) + 3, offset), Rpcs.reply());
        network.runUntilIdle();
    }

    private List<Row> rows(Grouping by) {
        return network.await(accounting.report(by)).rows();
    }

    @Test
    void requestsAreSummedByJobUserAndOperationWithTheServersTime() {
        request(1, Rpcs.request(Rpcs.WRITE, "writer", 1234, 1 << 20, 4096));
        replyAfter(30, 1, 0);
        replyAfter(40, 1, BEHIND_THE_EARLY_REPLY);
        replyAfter(50, 1, BEHIND_THE_EARLY_REPLY);
        request(2, Rpcs.request(Rpcs.READ, "reader", 1234, 8192));
        request(3, Rpcs.request(Rpcs.GETATTR, "reader", 0));

        assertThat(rows(Grouping.JOB))
                .containsExactly(
                        new Row("writer", 1, (1 << 20) + 4096, 0, 0, 1, 70_000_000, 0),
                        new Row("reader", 2, 0, 8192, 0, 0, 0, 0));
        assertThat(rows(Grouping.USER))
                .map(row -> row.key() + " " + row.count())
                .containsExactly("1234 2", "0 1");
        assertThat(rows(Grouping.OP)).map(Row::key).containsExactly("ost_write", "ost_read", "mds_getattr");
        assertThat(rows(Grouping.PEER))
                .filteredOn(row -> row.replies() > 0)
                .map(row -> row.key() + " " + row.serverMicros())
                .containsExactly(SERVER + " 70000");
    }

    @Test
    void aResentRequestIsAnsweredUnderItsNewMatchBitsSoAStopDoesNotWaitForIt() {
        byte[] resent = Rpcs.request(Rpcs.GETATTR, "again", 0);
        ByteBuffer.wrap(resent)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(Rpcs.BODY_AT + 56, 0x202)
                .putLong(Rpcs.BODY_AT + 120, 9 << 6);
        request(1, resent);
        replyAfter(30, 9, BEHIND_THE_EARLY_REPLY);
        assertThat(rows(Grouping.JOB).getFirst().replies()).isOne();
        long startNs = network.nowNs();

        network.await(router.prepareToStop());

        assertThat(Duration.ofNanos(network.nowNs() - startNs)).isLessThan(Duration.ofSeconds(2));
    }

    @Test
    void whatIsNoRpcIsForwardedAndCountsForItsPeersAndItsFlow() {
        request(1, Bytes.pattern(100));
        request(2, Bytes.pattern(1 << 20));
        network.advance(Duration.ofSeconds(1));

        long bytes = 100 + (1 << 20);
        assertThat(network.await(router.administration().statistics()).route().length())
                .isEqualTo(bytes);
        assertThat(rows(Grouping.PEER))
                .map(row -> List.of(row.key(), row.bytesIn(), row.bytesOut()))
                .containsExactly(List.of(CLIENT, bytes, 0L), List.of(SERVER, 0L, bytes));
        assertThat(rows(Grouping.FLOW))
                .map(row -> row.key() + " " + row.bytes())
                .containsExactly(CLIENT + " > " + SERVER + " " + bytes);
        assertThat(network.await(accounting.report(Grouping.JOB)))
                .isEqualTo(new TrafficReport(Grouping.JOB, List.of(), 0, 2));
    }

    @Test
    void timeSpentWaitingForTheNextHopIsTheRouters() {
        network.socketBufferBytes(4096);
        network.resetConnections("127.2.0.3");
        network.advance(Duration.ofSeconds(3));
        network.throttle("127.2.0.3", 1_000_000);
        request(1, Bytes.pattern(100_000));
        network.advance(Duration.ofSeconds(1));

        assertThat(rows(Grouping.FLOW).getFirst().routerMicros()).isBetween(80_000L, 120_000L);
    }

    @Test
    void anObserverThatThrowsIsDroppedAndCostsNoMessage() {
        network.await(router.unbind(accounting));
        router.bind((Observer) loop -> message -> {
            throw new PlannedBug("an observer");
        });
        router.bind(accounting);
        network.runUntilIdle();
        request(1, Rpcs.request(Rpcs.GETATTR, "a", 0));
        request(2, Rpcs.request(Rpcs.GETATTR, "a", 0));
        network.await(router.unbind(accounting));
        request(3, Rpcs.request(Rpcs.GETATTR, "a", 0));
        network.advance(Duration.ofSeconds(1));

        assertThat(rows(Grouping.JOB).getFirst().count()).isEqualTo(2);
        assertThat(network.await(router.administration().statistics()).route().count())
                .isEqualTo(3);
        assertThat(network.await(router.administration().internalErrors())).isOne();
    }
}
