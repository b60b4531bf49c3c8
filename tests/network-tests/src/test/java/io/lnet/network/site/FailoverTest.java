package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Fault;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Rails and routers that fail under checked traffic. */
@ParameterizedClass(name = "to {0}, {1} loops")
@CsvSource({"o2ib, 1", "o2ib, 4", "tcp1, 1", "tcp1, 4"})
class FailoverTest {
    private static final int IN_FLIGHT = 16;
    private static final Workload LOAD = Workload.of(Operation.MIXED, 100, 5000)
            .withConcurrency(IN_FLIGHT)
            .withDuration(Duration.ofHours(1))
            .withMaxErrors(1000);

    @Parameter(0)
    String far;

    @Parameter(1)
    int loops;

    private Site site;

    @BeforeEach
    void openSite() {
        site = new Site(loops);
        site.network.delay("127.0.1.20", Duration.ofMillis(50));
    }

    @AfterEach
    void closeSite() {
        site.close();
    }

    private String farNid(String address) {
        return address + "@" + far;
    }

    private Router startClient(String... gateways) {
        Router client = site.start(Site.node("127.0.1.20@tcp")
                .withRoutes(Arrays.stream(gateways)
                        .map(gateway -> Site.route(far, gateway))
                        .toArray(RouteConfig[]::new)));
        run(1);
        return client;
    }

    private void run(int seconds) {
        site.network.advance(Duration.ofSeconds(seconds));
    }

    private long sentOn(Router node, String nid) {
        NiStatus ni = site.network.await(node.administration().nis()).stream()
                .filter(each -> Nid.parse(nid).equals(each.nid()))
                .findFirst()
                .orElseThrow();
        return ni.traffic().sent().put();
    }

    private long receivedOn(Router node, String nid) {
        return site.network.await(node.administration().nis()).stream()
                .filter(each -> Nid.parse(nid).equals(each.nid()))
                .mapToLong(ni -> ni.traffic().received().put())
                .sum();
    }

    private Statistics statistics(Router node) {
        return site.network.await(node.administration().statistics());
    }

    private FaultRule failingPushesTo(String net) {
        return new FaultRule(
                FaultRule.Kind.DROP,
                NidPattern.parse(far),
                NidPattern.parse(net),
                Set.of(0),
                Set.of(MessageType.PUT),
                1,
                Duration.ZERO,
                Duration.ZERO,
                Set.of(HealthStatus.NONE));
    }

    @Test
    void whenALocalRailDiesNewMessagesTakeTheOtherAtOnceAndItGetsTrafficAgainAfterwards() {
        String first = farNid("10.2.0.10");
        String second = farNid("10.2.0.11");
        SimulatedPlatform host =
                site.network.addHost(loops).addInterface("a", "10.2.0.10").addInterface("b", "10.2.0.11");
        Router router =
                site.start(host, Site.node("127.0.1.10@tcp", first, second).withRouting(true));
        Router server = site.start(Site.node(farNid("127.0.2.30")).withRoutes(Site.route("tcp", first)));
        TrafficServer checker = TrafficServer.start(server.endpoint());
        TrafficClient traffic = site.startTraffic(startClient("127.0.1.10@tcp"), farNid("127.0.2.30"), LOAD);
        run(3);
        assertThat(sentOn(router, first)).isPositive();
        assertThat(sentOn(router, second)).isPositive();

        host.setLink("a", false);
        run(1);
        long onDeadRail = sentOn(router, first);
        TrafficClient fresh = site.startTraffic(
                startSecondClient(),
                farNid("127.0.2.30"),
                Workload.of(Operation.PUT, 5000).withCount(50));
        assertThat(site.network.await(fresh.result()).elapsed()).isLessThan(Duration.ofSeconds(1));
        assertThat(fresh.progress().errors().total()).isZero();
        assertThat(sentOn(router, first)).isEqualTo(onDeadRail);

        host.setLink("a", true);
        run(10);
        long afterReturn = sentOn(router, first);
        run(2);
        assertThat(sentOn(router, first)).isGreaterThan(afterReturn);
        assertThat(site.network.await(traffic.stop()).errors().first()).isEmpty();
        assertThat(checker.report().errors().first()).isEmpty();
    }

    private Router startSecondClient() {
        return site.start(Site.node("127.0.1.21@tcp").withRoutes(Site.route(far, "127.0.1.10@tcp")));
    }

    @Test
    void messagesForAPeersRailThatStopsListeningAreResentOnItsOtherRail() {
        String first = farNid("127.0.2.30");
        String second = farNid("127.0.2.31");
        Router router =
                site.start(Site.node("127.0.1.10@tcp", farNid("127.0.2.10")).withRouting(true));
        RouterConfig both = Site.node(first, second).withRoutes(Site.route("tcp", farNid("127.0.2.10")));
        Router server = site.start(both);
        TrafficServer checker = TrafficServer.start(server.endpoint());
        Router client = startClient("127.0.1.10@tcp");
        assertThat(site.runTraffic(client, first, LOAD.withCount(100)).errors().first())
                .isEmpty();

        // Its LND loses the rail, and the news of that is lost too.
        site.network.await(server.management().addFault(failingPushesTo(far)));
        site.network.await(server.management().addFault(failingPushesTo("tcp")));
        site.network.await(server.management().update(config -> config.withNis(Site.ni(first))));
        run(1);
        ClientReport meanwhile = site.runTraffic(client, first, LOAD.withCount(200));
        assertThat(meanwhile.errors().first()).isEmpty();
        assertThat(statistics(router).successfulResends()).isPositive();

        site.network.await(server.management().removeFaults(rule -> true));
        site.network.await(server.management().update(config -> both));
        run(20);
        assertThat(site.runTraffic(client, first, LOAD.withCount(100)).errors().first())
                .isEmpty();
        assertThat(receivedOn(server, second)).isGreaterThan(10);
        assertThat(checker.report().errors().first()).isEmpty();
    }

    @Test
    void trafficCrossesTwoRoutersInSeries() {
        site.start(Site.node("127.0.3.2@o2ib7", farNid("127.0.2.10"))
                .withRouting(true)
                .withRoutes(Site.route("tcp", "127.0.3.1@o2ib7")));
        Router first = site.start(Site.node("127.0.1.10@tcp", "127.0.3.1@o2ib7")
                .withRouting(true)
                .withRoutes(Site.route(far, "127.0.3.2@o2ib7")));
        Router server = site.start(Site.node(farNid("127.0.2.30")).withRoutes(Site.route("tcp", farNid("127.0.2.10"))));
        TrafficServer checker = TrafficServer.start(server.endpoint());
        Router client = startClient("127.0.1.10@tcp");
        run(5);

        ClientReport report = site.runTraffic(
                client,
                farNid("127.0.2.30"),
                Workload.of(Operation.MIXED, 0, 5000, 1 << 20).withCount(30));

        assertThat(report.errors().first()).isEmpty();
        assertThat(checker.report().messages()).isEqualTo(30);
        assertThat(checker.report().errors().first()).isEmpty();
        assertThat(statistics(first).route().count()).isGreaterThanOrEqualTo(60);
        site.assertEverythingIsBack();
    }

    @Test
    void trafficSurvivesTheLossOfOneOfTwoRoutersInParallel() {
        Router doomed =
                site.start(Site.node("127.0.1.10@tcp", farNid("127.0.2.10")).withRouting(true));
        Router other =
                site.start(Site.node("127.0.1.11@tcp", farNid("127.0.2.11")).withRouting(true));
        Router server = site.start(Site.node(farNid("127.0.2.30"))
                .withRoutes(Site.route("tcp", farNid("127.0.2.10")), Site.route("tcp", farNid("127.0.2.11"))));
        TrafficServer checker = TrafficServer.start(server.endpoint());
        Router client = startClient("127.0.1.10@tcp", "127.0.1.11@tcp");
        TrafficClient traffic = site.startTraffic(client, farNid("127.0.2.30"), LOAD);
        run(2);
        assertThat(statistics(doomed).route().count()).isGreaterThan(100);
        assertThat(statistics(other).route().count()).isGreaterThan(100);

        site.network.await(doomed.close());
        run(10);
        ClientReport during = site.network.await(traffic.stop());

        // A router cannot report what it held when it died, so those time out; nothing else may.
        assertThat(during.errors().total()).isLessThanOrEqualTo(2L * IN_FLIGHT);
        assertThat(during.errors().counts().keySet()).doesNotContain(Fault.CORRUPT);
        assertThat(site.runTraffic(client, farNid("127.0.2.30"), LOAD.withCount(300))
                        .errors()
                        .first())
                .isEmpty();
        assertThat(checker.report().errors().first()).isEmpty();
    }
}
