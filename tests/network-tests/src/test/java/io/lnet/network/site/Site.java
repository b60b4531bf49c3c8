package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.Lnd;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.policy.healthcredits.HealthCreditsPolicy;
import io.lnet.router.Router;
import io.lnet.testkit.node.Leaks;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import io.lnet.verbs.VerbsProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Whole nodes, with the real LNDs and the default policy, on a simulated network. */
final class Site implements AutoCloseable {
    final SimulatedNetwork network = new SimulatedNetwork(988);
    private final List<Router> nodes = new ArrayList<>();
    private final int loops;

    Site(int loops) {
        this.loops = loops;
    }

    static NiConfig ni(String text) {
        Nid nid = Nid.parse(text);
        NiConfig ni = NiConfig.of(nid);
        return nid.net().type() == NetType.O2IB ? ni.withLndTunable("provider", "iwarp") : ni;
    }

    static RouterConfig node(String... nids) {
        return RouterConfig.of(Arrays.stream(nids).map(Site::ni).toArray(NiConfig[]::new));
    }

    static RouteConfig route(String net, String gateway) {
        return RouteConfig.of(NetId.parse(net), Nid.parse(gateway));
    }

    static Router assemble(RouterPlatform platform, RouterConfig config) {
        return assemble(platform, config, new IwarpProvider());
    }

    static Router assemble(RouterPlatform platform, RouterConfig config, VerbsProvider provider) {
        Router router = new Router(platform, config);
        O2ibLnd o2ib = new O2ibLnd();
        o2ib.bind(provider);
        router.bind(o2ib);
        router.bind(new TcpLnd());
        router.bind(new HealthCreditsPolicy());
        return router;
    }

    Router start(RouterConfig config) {
        return start(network.addHost(loops), config);
    }

    Router start(RouterPlatform platform, RouterConfig config) {
        return started(assemble(platform, config));
    }

    /** A node with only that LND. */
    Router start(RouterConfig config, Lnd lnd) {
        Router router = new Router(network.addHost(loops), config);
        router.bind(lnd);
        router.bind(new HealthCreditsPolicy());
        return started(router);
    }

    private Router started(Router router) {
        nodes.add(router);
        network.await(router.administration().started());
        network.runUntilIdle();
        return router;
    }

    TrafficClient startTraffic(Router from, String to, Workload workload) {
        return TrafficClient.start(from.endpoint(), network::nowNs, Nid.parse(to), workload);
    }

    ClientReport runTraffic(Router from, String to, Workload workload) {
        return network.await(startTraffic(from, to, workload).result());
    }

    void assertEverythingIsBack() {
        network.advance(Duration.ofMillis(500));
        for (Router node : nodes) {
            assertThat(network.await(Leaks.of(node.administration()))).isEmpty();
        }
    }

    @Override
    public void close() {
        nodes.forEach(node -> network.await(node.close()));
        assertEverythingIsBack();
        assertThat(network.openSockets()).isZero();
        assertThat(network.openListeners()).isZero();
        network.close();
    }
}
