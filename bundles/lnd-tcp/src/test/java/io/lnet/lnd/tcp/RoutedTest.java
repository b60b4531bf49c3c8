package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.message.Header;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The LND under real routers: a client on tcp1, a gateway with both nets on one address, and a server on tcp2. */
@ParameterizedClass(name = "{0} loops")
@ValueSource(ints = {1, 4})
class RoutedTest {
    private static final Nid CLIENT = Nid.parse("127.0.1.1@tcp1");
    private static final Nid NEAR_SIDE = Nid.parse("127.0.1.2@tcp1");
    private static final Nid FAR_SIDE = Nid.parse("127.0.1.2@tcp2");
    private static final Nid SERVER = Nid.parse("127.0.1.3@tcp2");
    private static final int PORTAL = 7;
    private static final int[] SIZES = {0, 1, 927, 928, 4095, 4096, 4097, 65_536, Header.MTU - 1, Header.MTU};

    @Parameter
    int loops;

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private Router gateway;
    private Router client;
    private Router server;

    @BeforeEach
    void startNodes() {
        gateway = start(RouterConfig.of(NiConfig.of(NEAR_SIDE), NiConfig.of(FAR_SIDE))
                .withRouting(true)
                .withBuffers(new BufferCounts(4, 4, 4)));
        client = start(RouterConfig.of(NiConfig.of(CLIENT)).withRoutes(RouteConfig.of(SERVER.net(), NEAR_SIDE)));
        server = start(RouterConfig.of(NiConfig.of(SERVER)).withRoutes(RouteConfig.of(CLIENT.net(), FAR_SIDE)));
        network.advance(Duration.ofSeconds(5));
    }

    @AfterEach
    void nothingFailedOrLeaked() {
        try (network) {
            List<Router> nodes = List.of(client, server, gateway);
            network.runUntilIdle();
            for (Router node : nodes) {
                assertThat(network.await(node.administration().statistics()).failures())
                        .isEmpty();
                assertThat(network.await(node.administration().statistics()).messagesInUse())
                        .isZero();
            }
            nodes.forEach(node -> network.await(node.close()));
            assertThat(network.openSockets()).isZero();
            assertThat(network.openListeners()).isZero();
        }
    }

    @Test
    void everyBoundarySizeReachesANeighbourAndComesBack() {
        putAndGetBack(gateway, NEAR_SIDE);
    }

    @Test
    void everyBoundarySizeCrossesAGatewayThatIsShortOfBuffers() {
        putAndGetBack(server, SERVER);
    }

    private void putAndGetBack(Router target, Nid nid) {
        List<Buffer> stored = buffers(target);
        List<Buffer> sources = buffers(client);
        List<Buffer> sinks = buffers(client);
        target.endpoint().serve(PORTAL, new Store(stored));
        List<CompletableFuture<List<Integer>>> results = new ArrayList<>();
        for (int i = 0; i < SIZES.length; i++) {
            Target place = new Target(nid, PORTAL, i, 0);
            Buffer sink = sinks.get(i);
            CompletableFuture<List<Integer>> result = new CompletableFuture<>();
            results.add(result);
            sources.get(i).memory().copyFrom(MemorySegment.ofArray(Bytes.pattern(SIZES[i])));
            client.endpoint()
                    .put(
                            place,
                            0,
                            sources.get(i),
                            true,
                            (putErrno, kept) -> client.endpoint()
                                    .get(
                                            place,
                                            sink,
                                            (getErrno, got) ->
                                                    result.complete(List.of(putErrno, kept, getErrno, got))));
        }
        for (int i = 0; i < SIZES.length; i++) {
            assertThat(network.await(results.get(i))).containsExactly(0, SIZES[i], 0, SIZES[i]);
            assertThat(sinks.get(i).memory().mismatch(sources.get(i).memory())).isEqualTo(-1);
        }
    }

    private static List<Buffer> buffers(Router node) {
        return IntStream.of(SIZES)
                .mapToObj(size -> new Buffer(node.endpoint().memory().allocate(size + 1L), 1, size))
                .toList();
    }

    private Router start(RouterConfig config) {
        Router node = new Router(network.addHost(loops), config);
        node.bind(new TcpLnd());
        network.await(node.administration().started());
        return node;
    }

    private record Store(List<Buffer> buffers) implements PortalHandler {
        @Override
        public Buffer match(Header request) {
            return buffers.get((int) request.matchBits());
        }

        @Override
        public void completed(Header request, Buffer buffer, int errno, int length) {
            assertThat(errno).isZero();
        }
    }
}
