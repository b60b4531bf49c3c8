package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.message.Header;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.Router;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.node.Leaks;
import io.lnet.testkit.sim.SimulatedPlatform;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** PUTs and GETs of every boundary size through a router, between each pair of LNDs. */
class CrossingTest {
    /**
     * Either side of: tiny and small buffers, socklnd's bulk connection (1024 with its 96 bytes of headers), o2iblnd's
     * IMMEDIATE, small and large buffers, socklnd's zero-copy size, an iWARP segment, 64 KiB, and the MTU.
     */
    private static final int[] SIZES = IntStream.of(1, 928, 3976, 4096, 16_384, 64_748, 65_536, Header.MTU)
            .flatMap(size -> IntStream.of(size - 1, size, size + 1))
            .filter(size -> size <= Header.MTU)
            .toArray();

    private static Workload everySize(Operation operation) {
        return Workload.of(operation, SIZES).withCount(SIZES.length).withConcurrency(12);
    }

    static Stream<Arguments> crossings() {
        List<Arguments> all = new ArrayList<>();
        for (String nets : List.of("tcp tcp1", "tcp o2ib", "o2ib tcp", "o2ib o2ib1")) {
            for (int loops : new int[] {1, 4}) {
                all.add(Arguments.of(nets.split(" ", -1)[0], nets.split(" ", -1)[1], loops, true));
                all.add(Arguments.of(nets.split(" ", -1)[0], nets.split(" ", -1)[1], loops, false));
            }
        }
        return all.stream();
    }

    @ParameterizedTest(name = "{0} to {1}, {2} loops, the router dials: {3}")
    @MethodSource("crossings")
    void everySizeArrivesIntactWhicheverSideDials(String near, String far, int loops, boolean routerDials) {
        String clientNid = "127.0.1.20@" + near;
        String serverNid = "127.0.2.30@" + far;
        int checkSeconds = routerDials ? 0 : 60;
        try (Site site = new Site(loops)) {
            SimulatedPlatform routerHost = site.network.addHost(loops);
            SimulatedPlatform clientHost = site.network.addHost(loops);
            SimulatedPlatform serverHost = site.network.addHost(loops);
            Router router = site.start(
                    routerHost,
                    Site.node("127.0.1.10@" + near, "127.0.2.10@" + far).withRouting(true));
            Router client = site.start(
                    clientHost,
                    Site.node(clientNid)
                            .withRoutes(Site.route(far, "127.0.1.10@" + near))
                            .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, checkSeconds));
            Router server = site.start(
                    serverHost,
                    Site.node(serverNid)
                            .withRoutes(Site.route(near, "127.0.2.10@" + far))
                            .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, checkSeconds));
            for (String end : List.of(clientNid, serverNid)) {
                site.network.await(router.administration().ping(Nid.parse(end), Duration.ofSeconds(1)));
            }
            site.network.runUntilIdle();
            TrafficServer checker = TrafficServer.start(server.endpoint());

            for (Operation operation : List.of(Operation.PUT, Operation.GET)) {
                ClientReport report = site.runTraffic(client, serverNid, everySize(operation));
                assertThat(report.errors().first()).isEmpty();
                assertThat(report.bytes()).isEqualTo(IntStream.of(SIZES).sum());
            }

            assertThat(checker.report().errors().first()).isEmpty();
            assertThat(checker.report().messages()).isEqualTo(2L * SIZES.length);
            int acceptedByEnds = clientHost.acceptedConnections() + serverHost.acceptedConnections();
            assertThat(routerDials ? routerHost.acceptedConnections() : acceptedByEnds)
                    .isZero();
            assertThat(site.network
                            .await(router.administration().statistics())
                            .drop()
                            .count())
                    .isZero();
            site.assertEverythingIsBack();
        }
    }

    @ParameterizedTest(name = "{0} to {1}, {2} loops")
    @CsvSource({"tcp, tcp1, 4", "tcp, o2ib, 1", "tcp, o2ib, 4", "o2ib, o2ib1, 4"})
    @Timeout(120)
    void everySizeArrivesIntactOverRealSocketsAndThreads(String near, String far, int loops) throws IOException {
        int tcpPort = freePort();
        int ibPort = freePort();
        String serverNid = "127.0.2.30@" + far;
        List<RouterConfig> configs = List.of(
                Site.node("127.0.1.10@" + near, "127.0.2.10@" + far).withRouting(true),
                Site.node(serverNid).withRoutes(Site.route(near, "127.0.2.10@" + far)),
                Site.node("127.0.1.20@" + near).withRoutes(Site.route(far, "127.0.1.10@" + near)));
        List<NativePlatform> platforms = new ArrayList<>();
        List<Router> nodes = new ArrayList<>();
        try {
            for (RouterConfig config : configs) {
                platforms.add(NativePlatform.start("node" + nodes.size(), loops));
                nodes.add(Site.assemble(platforms.getLast(), onHighPorts(config, tcpPort, ibPort)));
                nodes.getLast().administration().started().join();
            }
            TrafficServer checker = TrafficServer.start(nodes.get(1).endpoint());
            Workload mixed = Workload.of(Operation.MIXED, SIZES)
                    .withCount(20L * SIZES.length)
                    .withConcurrency(32);

            ClientReport report = TrafficClient.start(
                            nodes.get(2).endpoint(), System::nanoTime, Nid.parse(serverNid), mixed)
                    .result()
                    .join();

            assertThat(report.errors().first()).isEmpty();
            assertThat(report.puts() + report.gets()).isEqualTo(20L * SIZES.length);
            assertThat(checker.report().errors().first()).isEmpty();
            nodes.forEach(node -> node.close().join());
            assertThat(nodes)
                    .allSatisfy(node ->
                            assertThat(Leaks.of(node.administration()).join()).isEmpty());
        } finally {
            platforms.forEach(NativePlatform::close);
        }
    }

    private static RouterConfig onHighPorts(RouterConfig config, int tcpPort, int ibPort) {
        return config.withNis(config.nis().stream()
                        .map(ni -> ni.lndTunables().isEmpty()
                                ? ni
                                : ni.withLndTunable("service", Integer.toString(ibPort)))
                        .toArray(NiConfig[]::new))
                .with(GlobalKey.ACCEPT_PORT, tcpPort)
                .with(GlobalKey.TRUST_HIGH_PORTS, 1);
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.2.10"))) {
            return socket.getLocalPort();
        }
    }
}
