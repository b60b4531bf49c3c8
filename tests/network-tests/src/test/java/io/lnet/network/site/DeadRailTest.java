package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiTunables;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** One of a node's two rails dies while its LND holds sends that have taken all of a peer's credits. */
@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource({"o2ib, 1", "o2ib, 4", "tcp, 1", "tcp, 4"})
class DeadRailTest {
    private static final int BYTES = 20_000;

    @Parameter(0)
    String net;

    @Parameter(1)
    int loops;

    private Site site;
    private SimulatedPlatform host;
    private Router node;
    private Router peer;
    private String peerNid;
    private TrafficClient stuck;

    @BeforeEach
    void openSite() {
        site = new Site(loops);
        site.network.socketBufferBytes(4096);
        peerNid = "127.0.2.30@" + net;
        peer = site.start(Site.node(peerNid, "127.0.3.30@tcp9").withRouting(true));
        TrafficServer.start(peer.endpoint());
        host = site.network.addHost(loops).addInterface("a", "10.2.0.10").addInterface("b", "10.2.0.11");
    }

    @AfterEach
    void closeSite() {
        site.close();
    }

    private RouterConfig twoRails() {
        return Site.node("10.2.0.10@" + net, "10.2.0.11@" + net);
    }

    private void run(int seconds) {
        site.network.advance(Duration.ofSeconds(seconds));
    }

    /** With discovery off all traffic keeps to the first rail that it took, so the test finds out which that is. */
    private String loseARailUnderLoad(RouterConfig config) {
        node = site.start(host, config);
        site.runTraffic(
                node, peerNid, Workload.of(Operation.PUT, BYTES).withCount(32).withConcurrency(8));
        run(2);
        boolean firstIsUsed = site.network
                        .await(node.administration().nis())
                        .getFirst()
                        .traffic()
                        .sent()
                        .put()
                > 4;
        String device = firstIsUsed ? "a" : "b";
        host.setLink(device, false);
        stuck = site.startTraffic(
                node, peerNid, Workload.of(Operation.PUT, BYTES).withCount(16).withConcurrency(16));
        run(2);
        return device;
    }

    private PeerNiStatus peerNi(Router at, String nid) {
        return site.network.await(at.administration().peers()).stream()
                .flatMap(each -> each.nis().stream())
                .filter(ni -> ni.nid().equals(Nid.parse(nid)))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void itIsPushedAsDownAndTheOtherRailCarriesTrafficAtOnce() {
        loseARailUnderLoad(twoRails());

        assertThat(peerNi(peer, "10.2.0.10@" + net).up()).isFalse();
        assertThat(site.runTraffic(
                                node, peerNid, Workload.of(Operation.PUT, BYTES).withCount(20))
                        .elapsed())
                .isLessThan(Duration.ofSeconds(1));
    }

    @Test
    void thoseWaitingForItsLastCreditsDoNotTieUpTheLentOnes() {
        NiTunables few = new NiTunables(180, 8, 0, 8);
        loseARailUnderLoad(RouterConfig.of(
                        Site.ni("10.2.0.10@" + net).withTunables(few),
                        Site.ni("10.2.0.11@" + net).withTunables(few))
                .with(GlobalKey.DISCOVERY, 0));

        assertThat(site.runTraffic(
                                node, peerNid, Workload.of(Operation.PUT, BYTES).withCount(20))
                        .elapsed())
                .isLessThan(Duration.ofSeconds(1));
    }

    @Test
    void withDiscoveryOffTheRouteStaysUp() {
        loseARailUnderLoad(twoRails()
                .withRoutes(Site.route("tcp9", peerNid))
                .with(GlobalKey.DISCOVERY, 0)
                .with(GlobalKey.TRANSACTION_TIMEOUT, 10)
                .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 5));

        for (int second = 0; second < 80; second++) {
            run(1);
            assertThat(site.network.await(node.administration().routes()))
                    .as("after %d s", second)
                    .allMatch(RouteStatus::up);
        }
    }

    @Test
    void ifItReturnsInTimeNothingIsLostAndTheLentCreditsGoBack() {
        host.setLink(loseARailUnderLoad(twoRails()), true);

        assertThat(site.network.await(stuck.result()).errors().first()).isEmpty();
        run(2);
        assertThat(peerNi(node, peerNid).sendCredits().max()).isEqualTo(8);
    }
}
