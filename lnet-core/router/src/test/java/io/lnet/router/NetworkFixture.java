package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.testkit.node.Leaks;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test with one loop and with four, and checks afterwards that every credit and buffer is back. */
@ParameterizedClass(name = "{0} loops")
@ValueSource(ints = {1, 4})
abstract class NetworkFixture {
    static final String CLIENT = "127.0.1.20@tcp";
    static final String ROUTER_TCP = "127.0.1.10@tcp";
    static final String ROUTER_IB = "127.0.2.10@o2ib";
    static final String SERVER = "127.0.2.30@o2ib";

    @Parameter
    int loops;

    final SimulatedNetwork network = new SimulatedNetwork(988);
    final MemoryFabric fabric = new MemoryFabric();
    private final List<TestNode> nodes = new ArrayList<>();

    static RouterConfig config(String... nids) {
        return RouterConfig.of(
                Arrays.stream(nids).map(Nid::parse).map(NiConfig::of).toArray(NiConfig[]::new));
    }

    static RouteConfig route(String net, String gateway) {
        return RouteConfig.of(NetId.parse(net), Nid.parse(gateway));
    }

    static RouterConfig routerConfig() {
        return config(ROUTER_TCP, ROUTER_IB).withRouting(true);
    }

    static RouterConfig clientConfig() {
        return config(CLIENT).withRoutes(route("o2ib", ROUTER_TCP));
    }

    static RouterConfig serverConfig() {
        return config(SERVER).withRoutes(route("tcp", ROUTER_IB));
    }

    TestNode start(RouterConfig config) {
        return bindLnds(startWithoutLnds(network.addHost(loops), config));
    }

    TestNode start(RouterConfig config, Path stateDirectory, boolean drained) {
        SimulatedPlatform platform = network.addHost(loops);
        return bindLnds(adopt(platform, new Router(platform, config, stateDirectory, drained)));
    }

    private TestNode bindLnds(TestNode node) {
        node.router.bind(fabric.lnd(NetType.TCP));
        node.router.bind(fabric.lnd(NetType.O2IB));
        network.runUntilIdle();
        return node;
    }

    TestNode startWithoutLnds(SimulatedPlatform platform, RouterConfig config) {
        return adopt(platform, new Router(platform, config));
    }

    private TestNode adopt(SimulatedPlatform platform, Router router) {
        TestNode node = new TestNode(network, platform, router);
        nodes.add(node);
        network.runUntilIdle();
        return node;
    }

    void stop(TestNode node) {
        network.await(node.router.close());
        network.runUntilIdle();
    }

    void advanceSeconds(int seconds) {
        network.advance(Duration.ofSeconds(seconds));
    }

    @AfterEach
    void nothingLeaks() {
        fabric.unstall();
        network.runUntilIdle();
        for (TestNode node : nodes) {
            stop(node);
        }
        for (TestNode node : nodes) {
            assertThat(network.await(Leaks.of(node.router.administration()))).isEmpty();
        }
        network.close();
    }
}
