package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.Lnd;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.ServerReport;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.util.function.BooleanSupplier;

/** A tcp node and an o2ib node that send each other checked PUTs and GETs through the router under test. */
final class Peers {
    private static final int EAGER_BYTES = 100;
    private static final int RDMA_BYTES = 4097;
    private static final int LARGEST_BYTES = 1 << 20;
    private static final int ROUNDS = 8;

    /** The payload of both directions. */
    static final long TOTAL_BYTES = 2L * ROUNDS * (EAGER_BYTES + RDMA_BYTES + LARGEST_BYTES);

    private Peers() {}

    /** Takes the tcp port and the o2ib service. */
    public static void main(String[] arguments) throws InterruptedException {
        run(arguments, (tcp, o2ib) -> {
            tcp.sendTo(o2ib);
            o2ib.sendTo(tcp);
        });
    }

    /** What the nodes do once they reach the router. */
    interface Script {
        void play(Node tcp, Node o2ib) throws InterruptedException;
    }

    static void run(String[] arguments, Script script) throws InterruptedException {
        int tcpPort = Integer.parseInt(arguments[0]);
        Nid client = Nid.parse(Topology.CLIENT);
        Nid server = Nid.parse(Topology.SERVER);
        RouterConfig tcpConfig =
                config(NiConfig.of(client), RouteConfig.of(server.net(), Nid.parse(Topology.ROUTER_TCP)), tcpPort);
        RouterConfig o2ibConfig = config(
                NiConfig.of(server).withLndTunable("provider", "iwarp").withLndTunable("service", arguments[1]),
                RouteConfig.of(client.net(), Nid.parse(Topology.ROUTER_O2IB)),
                tcpPort);
        O2ibLnd o2ibLnd = new O2ibLnd();
        o2ibLnd.bind(new IwarpProvider());

        try (Node tcp = new Node(client, tcpConfig, new TcpLnd());
                Node o2ib = new Node(server, o2ibConfig, o2ibLnd)) {
            await(() -> tcp.reachesRouter() && o2ib.reachesRouter());
            script.play(tcp, o2ib);
        }
    }

    private static RouterConfig config(NiConfig ni, RouteConfig route, int tcpPort) {
        // The route comes up only once the router has heard this node, which it may have found absent before.
        return RouterConfig.of(ni)
                .withRoutes(route)
                .with(GlobalKey.CHECK_ROUTERS_BEFORE_USE, 1)
                .with(GlobalKey.ACCEPT_PORT, tcpPort)
                .with(GlobalKey.TRUST_HIGH_PORTS, 1);
    }

    /** It has no limit, since the test that starts this process has one. */
    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(10);
        }
    }

    static final class Node implements AutoCloseable {
        final Nid nid;
        private final NativePlatform platform;
        final Router router;
        final TrafficServer server;

        Node(Nid nid, RouterConfig config, Lnd lnd) {
            this.nid = nid;
            platform = NativePlatform.start(nid.toString(), 1);
            router = new Router(platform, config);
            router.bind(lnd);
            server = TrafficServer.start(router.endpoint());
        }

        boolean reachesRouter() {
            router.administration().started().join();
            return router.administration().routes().join().stream().allMatch(RouteStatus::up);
        }

        void sendTo(Node target) throws InterruptedException {
            ServerReport before = target.server.report();
            Workload sizes = Workload.of(Operation.MIXED, 0, EAGER_BYTES, RDMA_BYTES, LARGEST_BYTES);
            Workload workload = sizes.withCount((long) ROUNDS * sizes.sizes().size())
                    .withConcurrency(4)
                    .withMaxErrors(1);

            ClientReport sent = TrafficClient.start(router.endpoint(), System::nanoTime, target.nid, workload)
                    .result()
                    .join();
            assertThat(sent.errors().first()).isEmpty();
            assertThat(sent.messages()).isEqualTo(workload.count());

            // A server counts a GET once its reply is sent, which may be after the client has it.
            await(() -> {
                ServerReport served = target.server.report();
                return served.errors().total() > 0
                        || (served.messages() >= before.messages() + sent.messages()
                                && served.bytes() >= before.bytes() + sent.bytes());
            });
            assertThat(target.server.report().errors().first()).isEmpty();
            assertThat(target.server.report().bytes()).isEqualTo(before.bytes() + sent.bytes());
        }

        @Override
        public void close() {
            try (platform) {
                router.close().join();
            }
        }
    }
}
