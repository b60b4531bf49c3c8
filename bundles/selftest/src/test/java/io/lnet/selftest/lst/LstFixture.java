package io.lnet.selftest.lst;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.host.RouterMemory;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.node.Leaks;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A node with selftest on, and two scripted nodes beside it. Every test must leave no message and no memory behind. */
abstract class LstFixture {
    static final Nid NODE = Nid.parse("127.0.3.1@tcp");
    static final Nid CONSOLE = Nid.parse("127.0.3.2@tcp");
    static final Nid SERVER = Nid.parse("127.0.3.3@tcp");

    final SimulatedNetwork network = new SimulatedNetwork(988);
    private final List<Router> routers = new ArrayList<>();
    private final List<LstNode> nodes = new ArrayList<>();

    /** Apart from the routers' own, so that what selftest holds can be counted. */
    final RouterMemory memory = new RouterMemory(Runnable::run);

    final Router router = startRouter(config(NODE).with(GlobalKey.SELFTEST, 1), true);
    final LstNode node = nodes.getFirst();
    final ScriptedNode console = scripted(CONSOLE);
    final ScriptedNode server = scripted(SERVER);

    static RouterConfig config(Nid... nids) {
        return RouterConfig.of(Stream.of(nids).map(NiConfig::of).toArray(NiConfig[]::new));
    }

    ScriptedNode scripted(Nid... nids) {
        return new ScriptedNode(network, startRouter(config(nids), false).endpoint());
    }

    Router startRouter(RouterConfig config, boolean withSelftest) {
        SimulatedPlatform host = network.addHost(2);
        Router started = new Router(host, config);
        started.bind(new TcpLnd());
        routers.add(started);
        if (withSelftest) {
            nodes.add(new LstNode(
                    host, withOwnMemory(started.endpoint()), started.administration(), started.management()));
        }
        network.await(started.administration().started());
        network.runUntilIdle();
        // Traffic with no delay would never let the clock move.
        network.await(started.administration().nis())
                .forEach(ni -> network.delay(ni.nid().ipAddress().getHostAddress(), Duration.ofMillis(5)));
        return started;
    }

    void enable(int value) {
        network.await(router.management().update(config -> config.with(GlobalKey.SELFTEST, value)));
    }

    void pass(int seconds) {
        network.advance(Duration.ofSeconds(seconds));
    }

    @AfterEach
    void nothingIsLeftBehind() {
        for (LstNode each : nodes) {
            network.await(each.leave());
            each.close();
        }
        pass(200);
        assertThat(memory.liveSlabs()).isZero();
        routers.forEach(each -> network.await(each.close()));
        pass(1);
        routers.forEach(each ->
                assertThat(network.await(Leaks.of(each.administration()))).isEmpty());
        network.close();
    }

    private Endpoint withOwnMemory(Endpoint endpoint) {
        return (Endpoint) Proxy.newProxyInstance(
                Endpoint.class.getClassLoader(),
                new Class<?>[] {Endpoint.class},
                (proxy, method, values) ->
                        method.getName().equals("memory") ? memory : method.invoke(endpoint, values));
    }
}
