package io.lnet.network.site;

import static io.lnet.network.site.Site.ni;
import static io.lnet.network.site.Site.node;
import static io.lnet.network.site.Site.route;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Target;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clients are on tcp1, and the servers on tcp2 or o2ib. */
class Ipv6Test {
    private static final String CLIENT = "fd00:1::1@tcp1";
    private static final String NEAR = "fd00:1::2@tcp1";
    private static final Workload BOUNDARIES = Workload.of(Operation.MIXED, 0, 1, 903, 904, 4096, 4097, Header.MTU)
            .withCount(28)
            .withConcurrency(4);

    private final Site site = new Site(2);

    @AfterEach
    void close() {
        site.close();
    }

    private Router start(RouterConfig config) {
        SimulatedPlatform host = site.network.addHost(2);
        for (NiConfig ni : config.nis()) {
            host.addInterface(ni.label(), ni.nid().ipAddress().getHostAddress());
        }
        return start(host, config);
    }

    private Router start(SimulatedPlatform host, RouterConfig config) {
        Router router = site.start(host, config);
        TrafficServer.start(router.endpoint());
        site.network.advance(Duration.ofSeconds(3));
        return router;
    }

    private void assertReaches(Router from, String to) {
        ClientReport report = site.runTraffic(from, to, BOUNDARIES);
        assertThat(report.errors().first()).isEmpty();
        assertThat(report.messages()).isEqualTo(28);
    }

    private Statistics statistics(Router router) {
        return site.network.await(router.administration().statistics());
    }

    private PeerStatus discover(Router from, String nid) {
        return site.network.await(from.management().discover(Nid.parse(nid), Duration.ofSeconds(5)));
    }

    @Test
    void trafficCrossesBetweenTwoIpv6Nets() {
        Router gateway = start(node(NEAR, "fd00:2::2@tcp2").withRouting(true));
        Router client = start(node(CLIENT).withRoutes(route("tcp2", NEAR)));
        Router server = start(node("fd00:2::3@tcp2").withRoutes(route("tcp1", "fd00:2::2@tcp2")));

        assertReaches(client, "fd00:2::3@tcp2");
        assertReaches(server, CLIENT);

        assertThat(statistics(gateway).drops()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void withLargeNidsTrafficCrossesToIpv4WhoeverDials(boolean serverDials) {
        NiConfig far = ni("10.0.2.2@tcp2").withLndTunable("large_nids", "1");
        start(RouterConfig.of(ni(NEAR), far).withRouting(true));
        Router client = start(node(CLIENT).withRoutes(route("tcp2", NEAR)));
        Router server = start(node("10.0.2.3@tcp2")
                .withRoutes(route("tcp1", "10.0.2.2@tcp2"))
                .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, serverDials ? 60 : 0));

        assertReaches(client, "10.0.2.3@tcp2");
        assertReaches(server, CLIENT);
    }

    @ParameterizedTest
    @CsvSource({"o2ib, 10.0.2.3", "o2ib, fd00:2::3", "tcp2, 10.0.2.3"})
    void aLargeNidThatCannotGoOnIsDroppedForThatReasonAndNobodyIsBlamed(String net, String address) {
        Router gateway = start(node(NEAR, "10.0.2.2@" + net).withRouting(true));
        Router client = start(node(CLIENT).withRoutes(route(net, NEAR)));
        Router server = start(node("10.0.2.3@" + net));

        client.endpoint()
                .put(new Target(Nid.parse(address + "@" + net), 0, 0, 0), 0, Buffer.EMPTY, false, (e, n) -> {});
        site.network.advance(Duration.ofSeconds(1));

        assertThat(statistics(gateway).drops()).isEqualTo(Map.of(DropReason.LARGE_NID, 1L));
        assertThat(statistics(gateway).resends()).isZero();
        assertThat(statistics(server).drops()).isEmpty();
        assertThat(site.network.await(gateway.administration().nis()))
                .allMatch(ni -> ni.health().value() == 1000);
        assertThat(site.network.await(gateway.administration().peers()))
                .flatMap(PeerStatus::nis)
                .allMatch(ni -> ni.up() && ni.health().value() == 1000);
        assertReaches(gateway, "10.0.2.3@" + net);
    }

    @Test
    void aDualStackClientReachesO2ibOverIpv4() {
        Router gateway = start(node(NEAR, "10.0.1.2@tcp1", "10.0.2.2@o2ib").withRouting(true));
        Router client = start(node(CLIENT, "10.0.1.1@tcp1").withRoutes(route("o2ib", NEAR)));
        Router server = start(node("10.0.2.3@o2ib").withRoutes(route("tcp1", "10.0.2.2@o2ib")));

        assertReaches(client, "10.0.2.3@o2ib");
        discover(server, "10.0.1.1@tcp1");
        assertReaches(server, CLIENT);

        assertThat(List.of(gateway, client, server))
                .allMatch(node -> statistics(node).drops().isEmpty());
    }

    @Test
    void aGatewaysRailOfTheOtherFamilyIsNotPingedAndKeepsNoRouteAlive() {
        start(node(NEAR, "10.0.1.2@tcp1", "10.0.2.2@tcp2").withRouting(true));
        Router client = start(node("10.0.1.1@tcp1").withRoutes(route("tcp2", "10.0.1.2@tcp1")));
        site.network.advance(Duration.ofMinutes(3));
        assertThat(statistics(client).drops()).isEmpty();
        assertThat(site.network.await(client.administration().routes())).allMatch(RouteStatus::up);

        site.network.blackHole("10.0.1.2");
        site.network.advance(Duration.ofMinutes(5));

        assertThat(site.network.await(client.administration().routes())).noneMatch(RouteStatus::up);
        site.network.restore("10.0.1.2");
    }

    @Test
    void aLargeNidTakesTheRouteThatCanCarryIt() {
        start(node("10.0.3.4@o2ib", "fd00:2::4@tcp2").withRouting(true));
        start(node("fd00:4::5@tcp4", "fd00:2::5@tcp2").withRouting(true).withRoutes(route("tcp1", "fd00:4::2@tcp4")));
        Router first = start(node(NEAR, "10.0.3.2@o2ib", "fd00:4::2@tcp4")
                .withRouting(true)
                .withRoutes(route("tcp2", "10.0.3.4@o2ib"), route("tcp2", "fd00:4::5@tcp4")));
        Router client = start(node(CLIENT).withRoutes(route("tcp2", NEAR)));
        start(node("fd00:2::3@tcp2").withRoutes(route("tcp1", "fd00:2::5@tcp2")));

        assertReaches(client, "fd00:2::3@tcp2");

        assertThat(statistics(first).drops()).isEmpty();
    }

    @Test
    void aForwardedMessageIsNotMovedToARailFromWhichNoAnswerCouldReturn() {
        Router gateway = start(node(NEAR, "10.0.1.2@tcp1", "10.0.2.2@o2ib").withRouting(true));
        start(node(CLIENT, "10.0.1.1@tcp1").withRoutes(route("o2ib", NEAR)));
        Router server = start(node("10.0.2.3@o2ib").withRoutes(route("tcp1", "10.0.2.2@o2ib")));
        discover(gateway, CLIENT);
        discover(gateway, "10.0.2.3@o2ib");
        site.network.await(gateway.management().setPeerHealth(Nid.parse("10.0.1.1@tcp1")::equals, 0));

        assertReaches(server, "10.0.1.1@tcp1");
    }

    @Test
    void aMessageFromALargeNidIsNotMovedToAHealthierRailOnO2ib() {
        NiConfig far = ni("10.0.2.2@tcp2").withLndTunable("large_nids", "1");
        Router gateway =
                start(RouterConfig.of(ni(NEAR), far, ni("10.0.3.2@o2ib")).withRouting(true));
        Router client = start(node(CLIENT).withRoutes(route("tcp2", NEAR)));
        start(node("10.0.2.3@tcp2", "10.0.3.3@o2ib").withRoutes(route("tcp1", "10.0.2.2@tcp2")));
        discover(gateway, CLIENT);
        discover(gateway, "10.0.2.3@tcp2");
        site.network.await(gateway.management().setPeerHealth(Nid.parse("10.0.2.3@tcp2")::equals, 0));

        assertReaches(client, "10.0.2.3@tcp2");
    }

    @Test
    void discoveryAndPushesTellOfBothFamiliesAndKeepALargePrimary() {
        Router one = start(node(CLIENT, "10.0.1.1@tcp1"));
        Router other = start(node("10.0.1.2@tcp1"));

        assertThat(discover(other, "10.0.1.1@tcp1").primary()).hasToString(CLIENT);
        assertReaches(other, CLIENT);
        site.network.await(one.management()
                .update(config ->
                        config.withNis(config.nis().get(0), config.nis().get(1), ni("fd00:1::1@tcp7"))));
        site.network.advance(Duration.ofSeconds(1));

        assertThat(site.network.await(other.administration().peers()))
                .flatMap(PeerStatus::nis)
                .map(PeerNiStatus::nid)
                .map(Nid::toString)
                .containsExactlyInAnyOrder(CLIENT, "10.0.1.1@tcp1", "fd00:1::1@tcp7");
    }

    @ParameterizedTest
    @CsvSource({
        "tcp, 0, fd00::7 10.0.0.7, 10.0.0.7@tcp",
        "tcp, 1, fd00::7 10.0.0.7, fd00::7@tcp",
        "tcp, 0, fd00::7, fd00::7@tcp",
        "tcp, 1, 10.0.0.7, 10.0.0.7@tcp",
        "o2ib, 1, fd00::7 10.0.0.7, 10.0.0.7@o2ib"
    })
    void anInterfaceGivesTheAddressThatIsPreferred(String net, int preferIpv6, String addresses, String nid) {
        SimulatedPlatform host = site.network.addHost(1);
        List.of(addresses.split(" ", -1)).forEach(address -> host.addInterface("eth0", address));

        Router router = start(host, onEth0(net).with(GlobalKey.PREFER_IPV6, preferIpv6));

        assertThat(onlyNi(router).nid()).hasToString(nid);
    }

    @Test
    void aPreferenceHoldsForTheNisThatComeWithItAndForNoOlderOne() {
        SimulatedPlatform host =
                site.network.addHost(1).addInterface("eth0", "fd00::7").addInterface("eth0", "10.0.0.7");
        Router router = start(host, onEth0("tcp"));

        site.network.await(router.management()
                .update(config -> config.with(GlobalKey.PREFER_IPV6, 1)
                        .withNis(config.nis().getFirst(), onEth0("tcp1").nis().getFirst())));
        site.network.advance(Duration.ofSeconds(5));

        assertThat(site.network.await(router.administration().nis()))
                .map(ni -> String.valueOf(ni.nid()))
                .containsExactly("10.0.0.7@tcp", "fd00::7@tcp1");
    }

    @Test
    void anNiKeepsItsFamilyWhenAddressesComeAndGo() {
        SimulatedPlatform gains = site.network.addHost(1).addInterface("eth0", "fd00::7");
        SimulatedPlatform loses = site.network.addHost(1).addInterface("eth0", "10.0.0.8");
        Router onIpv6 = start(gains, onEth0("tcp"));
        Router onIpv4 = start(loses, onEth0("tcp"));

        gains.addInterface("eth0", "10.0.0.7");
        loses.removeInterface("eth0");
        loses.addInterface("eth0", "fd00::8");
        site.network.advance(Duration.ofSeconds(5));

        assertThat(onlyNi(onIpv6).nid()).hasToString("fd00::7@tcp");
        assertThat(onlyNi(onIpv4).nid()).hasToString("10.0.0.8@tcp");
        assertThat(onlyNi(onIpv4).state()).isEqualTo(NiStatus.State.DOWN);
    }

    private static RouterConfig onEth0(String net) {
        List<Setting> tunables = ni("10.0.0.7@" + net).lndTunables();
        return RouterConfig.of(
                new NiConfig(NetId.parse(net), "eth0", null, NiTunables.DEFAULT, tunables, Origin.PROGRAM));
    }

    private NiStatus onlyNi(Router router) {
        return site.network.await(router.administration().nis()).getFirst();
    }
}
