package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.Lnd;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.node.Leaks;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.traffic.Fault;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real router between a tcp and an o2ib net, on a simulated network. Closing it checks that nothing leaked. */
final class Site implements AutoCloseable {
    static final Nid ROUTER_TCP = Nid.parse("127.0.1.1@tcp");
    static final Nid ROUTER_O2IB = Nid.parse("127.0.2.1@o2ib");
    static final Nid ROUTER_IPV6 = Nid.parse("fd00::1@tcp1");
    static final Nid HONEST_TCP = Nid.parse("127.0.1.177@tcp");
    static final Nid HONEST_O2IB = Nid.parse("127.0.2.177@o2ib");
    static final int TIMEOUT_SECONDS = 6;

    final SimulatedNetwork network = new SimulatedNetwork(988);
    final Host router;

    private final List<Host> hosts = new ArrayList<>();
    private final List<TrafficClient> runs = new ArrayList<>();

    /** A node with both LNDs and a traffic server. */
    final class Host {
        final SimulatedPlatform platform = network.addHost(1);
        final Router node;
        final TrafficServer traffic;

        private final FaultyProvider provider = new FaultyProvider(new IwarpProvider());
        private final Map<NetType, Lnd> serving = new HashMap<>();

        private Host(RouterConfig config) {
            config.nis().stream()
                    .filter(ni -> ni.net().equals(ROUTER_IPV6.net()))
                    .forEach(ni -> platform.addInterface("eth6", "fd00::1"));
            node = new Router(platform, config.with(GlobalKey.TRANSACTION_TIMEOUT, TIMEOUT_SECONDS));
            for (NetType type : List.of(NetType.TCP, NetType.O2IB)) {
                serving.put(type, newLnd(type));
                node.bind(serving.get(type));
            }
            network.await(node.administration().started());
            traffic = TrafficServer.start(node.endpoint());
            hosts.add(this);
        }

        Lnd newLnd(NetType type) {
            if (type == NetType.TCP) {
                return new TcpLnd();
            }
            O2ibLnd lnd = new O2ibLnd();
            lnd.bind(provider);
            return lnd;
        }

        void reload(NetType type) {
            Lnd successor = newLnd(type);
            node.bind(successor);
            network.await(node.lnds().replace(successor));
            network.await(node.unbind(serving.put(type, successor)));
        }

        TrafficClient send(Nid target, Workload workload) {
            runs.add(TrafficClient.start(node.endpoint(), network::nowNs, target, workload));
            return runs.getLast();
        }

        private void close() {
            traffic.close();
            network.await(node.close());
            assertThat(provider.openHandles()).isEmpty();
            assertThat(provider.doubleReleases()).isZero();
        }
    }

    Site() {
        router = new Host(RouterConfig.of(ni(ROUTER_TCP), ni(ROUTER_O2IB), ni(ROUTER_IPV6))
                .withRouting(true)
                .withBuffers(new BufferCounts(4, 4, 2)));
    }

    /** An end node with a route to the router's other net. */
    Host add(Nid nid) {
        boolean tcp = nid.net().type() == NetType.TCP;
        return new Host(RouterConfig.of(ni(nid))
                .withRoutes(RouteConfig.of((tcp ? ROUTER_O2IB : ROUTER_TCP).net(), tcp ? ROUTER_TCP : ROUTER_O2IB)));
    }

    /** Once a hostile peer has gone and its time is up, the router holds nothing for it and serves others. */
    void assertRouterRecovers(Nid newcomer) {
        for (TrafficClient run : runs) {
            assertThat(network.await(run.result()).errors().counts()).doesNotContainKey(Fault.DOUBLED);
        }
        // Pings to NIDs that the peer made up may be under way at any one moment.
        Stream<List<String>> holdings = Stream.generate(() -> {
            network.advance(Duration.ofSeconds(TIMEOUT_SECONDS));
            return network.await(Leaks.of(router.node.administration()));
        });
        List<List<String>> held =
                holdings.limit(40).takeWhile(leaks -> !leaks.isEmpty()).toList();
        assertThat(held.size()).as("%s", held).isLessThan(40);
        Nid gateway = newcomer.net().type() == NetType.TCP ? ROUTER_TCP : ROUTER_O2IB;
        TrafficClient run =
                add(newcomer).send(gateway, Workload.of(Operation.MIXED, 100).withCount(2));
        assertThat(network.await(run.result()).errors().first()).isEmpty();
    }

    void assertNothingHeld() {
        hosts.forEach(host ->
                assertThat(network.await(Leaks.of(host.node.administration()))).isEmpty());
    }

    @Override
    public void close() {
        try (network) {
            hosts.forEach(Host::close);
            network.advance(Duration.ofSeconds(TIMEOUT_SECONDS));
            assertThat(network.openSockets() + network.openListeners()).isZero();
        }
    }

    private static NiConfig ni(Nid nid) {
        NiConfig config = NiConfig.of(nid).withLndTunable("timeout", "4");
        return nid.net().type() == NetType.TCP
                ? config.withLndTunable("zc_min_payload", "4500")
                : config.withLndTunable("provider", "iwarp");
    }
}
