package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.router.Router;
import io.lnet.testkit.faults.Call;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.support.Bytes;
import io.lnet.verbs.AsyncEvent;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The LND under the real router. */
class WithRouterTest extends SceneFixture {
    private static final Duration PING_TIMEOUT = Duration.ofSeconds(100);

    private final List<Node> nodes = new ArrayList<>();

    private final class Node {
        final FaultyProvider faults = new FaultyProvider(new IwarpProvider());
        final O2ibLnd lnd = new O2ibLnd();
        final Router router;

        Node(NiConfig... nis) {
            this(RouterConfig.of(nis).with(GlobalKey.DISCOVERY, 0).with(GlobalKey.HEALTH_SENSITIVITY, 0));
        }

        Node(RouterConfig config) {
            router = new Router(scene.network.addHost(loops), config);
            lnd.bind(faults);
            router.bind(lnd);
            scene.network.await(router.administration().started());
            nodes.add(this);
        }

        NiStatus status() {
            scene.network.runUntilIdle();
            return scene.network.await(router.administration().nis()).getFirst();
        }

        int healthOf(Nid peerNi) {
            return scene.network.await(router.administration().peers()).stream()
                    .flatMap(peer -> peer.nis().stream())
                    .filter(status -> status.nid().equals(peerNi))
                    .findFirst()
                    .orElseThrow()
                    .health()
                    .value();
        }

        CompletableFuture<Integer> put(Nid target) {
            CompletableFuture<Integer> result = new CompletableFuture<>();
            router.endpoint()
                    .put(
                            new Target(target, 5, 0, 0),
                            0,
                            Buffer.EMPTY,
                            false,
                            (errno, length) -> result.complete(errno));
            return result;
        }

        boolean reaches(Nid target) {
            return scene.network.await(
                    router.administration().ping(target, PING_TIMEOUT).handle((info, failure) -> failure == null));
        }
    }

    private static NiConfig ni(Nid nid) {
        return NiConfig.of(nid).withLndTunable("provider", "iwarp");
    }

    private Node node(int host) {
        return new Node(ni(Scene.nid(host)));
    }

    @AfterEach
    void closeRouters() {
        for (Node node : nodes) {
            scene.network.await(node.router.close());
            assertThat(node.faults.openHandles()).isEmpty();
            assertThat(node.faults.doubleReleases()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3976, 3977, Header.MTU})
    void aPutIsReadBackByAGet(int size) {
        Endpoint client = node(1).router.endpoint();
        Endpoint server = node(2).router.endpoint();
        Buffer store = new Buffer(server.memory().allocate(Header.MTU), 0, Header.MTU);
        server.serve(5, new PortalHandler() {
            @Override
            public Buffer match(Header request) {
                return store;
            }

            @Override
            public void completed(Header request, Buffer buffer, int errno, int length) {
                assertThat(errno).isZero();
            }
        });
        Buffer source = new Buffer(client.memory().allocate(Header.MTU), 0, size);
        Buffer sink = new Buffer(client.memory().allocate(Header.MTU), 0, size);
        source.memory().copyFrom(MemorySegment.ofArray(Bytes.pattern(size)));
        Target target = new Target(Scene.nid(2), 5, 0, 0);
        List<Integer> results = new ArrayList<>();

        client.put(target, 0, source, true, (errno, length) -> results.addAll(List.of(errno, length)));
        scene.network.runUntilIdle();
        client.get(target, sink, (errno, length) -> results.addAll(List.of(errno, length)));
        scene.network.runUntilIdle();

        assertThat(results).containsExactly(0, size, 0, size);
        assertThat(sink.memory().mismatch(source.memory())).isEqualTo(-1);
    }

    @Test
    void nisOfTwoNetsShareOneAddressAndItsListener() {
        Nid second = Nid.parse("127.0.1.1@o2ib1");
        Node both = new Node(ni(Scene.nid(1)), ni(second));

        assertThat(node(2).reaches(Scene.nid(1))).isTrue();
        assertThat(new Node(ni(Nid.parse("127.0.1.3@o2ib1"))).reaches(second)).isTrue();
        assertThat(both.faults.listeners()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"refined, REMOTE_DROPPED", "local, LOCAL_DROPPED"})
    void theStatusOfARefusedConnectionReachesTheStatistics(String blame, HealthStatus status) {
        Node node = new Node(ni(Scene.nid(1)).withLndTunable("connect_failure_blame", blame));

        assertThat(node.reaches(Scene.nid(2))).isFalse();

        assertThat(scene.network
                        .await(node.router.administration().statistics())
                        .failures())
                .containsOnlyKeys(status);
    }

    private Node nodeWithAMultiRailPeerAt(int first, int second) {
        PeerConfig peer = new PeerConfig(Scene.nid(first), true, List.of(Scene.nid(second)), Origin.PROGRAM);
        return new Node(RouterConfig.of(ni(Scene.nid(1))).withPeers(peer).with(GlobalKey.DISCOVERY, 0));
    }

    @Test
    void aRailThatRefusesLosesHealthWhileOursKeepsItAndTheOtherRailIsUsed() {
        Node node = nodeWithAMultiRailPeerAt(2, 3);
        scene.peer(2).listen().standingReject = new Reject(Frame.VERSION, Reject.Reason.FATAL, 0, Limits.UNKNOWN);
        node(3);

        for (int i = 0; i < 4; i++) {
            assertThat(scene.network.await(node.put(Scene.nid(2)))).isZero();
        }

        assertThat(node.healthOf(Scene.nid(2))).isLessThan(1000);
        assertThat(node.healthOf(Scene.nid(3))).isEqualTo(1000);
        assertThat(node.status().health().value()).isEqualTo(1000);
    }

    @Test
    void aTimeoutWaitingForAConnectionCostsBothEndsHealthUntilPingsRestoreIt() {
        Node node = nodeWithAMultiRailPeerAt(2, 3);
        Node other = new Node(ni(Scene.nid(2)), ni(Scene.nid(3)));
        assertThat(other.reaches(Scene.nid(1))).isTrue();
        scene.network.resetConnections("127.0.1.1");
        scene.pass(60);
        node.faults.cmEvents(EventType.RDMA_CM_EVENT_ADDR_RESOLVED).always(Fault.DROP);

        assertThat(scene.network.await(node.put(Scene.nid(2)))).isEqualTo(Errno.ETIMEDOUT);

        assertThat(node.status().health().failures()).containsKey(HealthStatus.NETWORK_TIMEOUT);
        assertThat(node.status().health().value()).isLessThan(1000);
        assertThat(Math.min(node.healthOf(Scene.nid(2)), node.healthOf(Scene.nid(3))))
                .isLessThan(1000);
        node.faults.clearFaults();
        assertThat(other.reaches(Scene.nid(1))).isTrue();
        scene.pass(300);
        assertThat(List.of(node.status().health().value(), node.healthOf(Scene.nid(2)), node.healthOf(Scene.nid(3))))
                .containsOnly(1000);
    }

    @Test
    void aRemovedDeviceIsReleasedAndItsNiReturnsWithIt() {
        Node node = node(1);
        Node other = node(2);
        assertThat(other.reaches(Scene.nid(1))).isTrue();

        node.faults.removeDevice();
        assertThat(node.status().reason()).contains("was removed");
        scene.pass(3);

        assertThat(node.status().state()).isEqualTo(NiStatus.State.PENDING);
        assertThat(node.faults.openHandles()).isEmpty();
        node.faults.restoreDevice();
        scene.pass(2);
        assertThat(other.reaches(Scene.nid(1))).isTrue();
    }

    @Test
    void anNiWaitsForItsProvidersSuccessor() {
        Node node = node(1);

        scene.network.await(node.lnd.unbind(node.faults));
        scene.pass(3);

        assertThat(node.status().reason()).contains("io.lnet.iwarp");
        assertThat(node.faults.openHandles()).isEmpty();
        node.lnd.bind(node.faults);
        scene.pass(2);
        assertThat(node(2).reaches(Scene.nid(1))).isTrue();
    }

    @Test
    void aProviderIsLetGoOnlyOnceItsHandlesAreReleased() {
        Node node = node(1);
        assertThat(node(2).reaches(Scene.nid(1))).isTrue();
        node.faults.posts(Work.DRAIN).next(Fault.DROP);

        CompletableFuture<List<String>> openWhenLetGo =
                node.lnd.unbind(node.faults).thenApply(done -> node.faults.openHandles());

        assertThat(scene.network.await(openWhenLetGo)).isEmpty();
    }

    @Test
    void aProviderIsNotKeptWaitingByAnLndThatHasHandedOver() {
        Node node = node(1);

        CompletableFuture<Void> handedOver = node.router.unbind(node.lnd);
        CompletableFuture<Void> letGo = node.lnd.unbind(node.faults);
        scene.network.runUntilIdle();

        assertThat(handedOver).isCompleted();
        assertThat(letGo).isCompleted();
    }

    @Test
    void aCompletionQueueThatFailsRestartsTheNi() {
        Node node = node(1);
        Node other = node(2);
        node.faults.calls(Call.POLL).next(Fault.FAIL);
        assertThat(other.reaches(Scene.nid(1))).isFalse();

        assertThat(other.reaches(Scene.nid(1))).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"PORT_ERR", "DEVICE_FATAL"})
    void theFatalFlagFollowsTheEvents(AsyncEvent failure) {
        Node node = node(1);
        node(2);
        node.faults.portActive(false);
        node.faults.inject(failure);
        assertThat(node.status().fatal()).isTrue();
        assertThat(node.reaches(Scene.nid(2))).isFalse();
        scene.pass(60);
        assertThat(node.status().state()).isEqualTo(NiStatus.State.DOWN);

        node.faults.portActive(true);
        node.faults.inject(AsyncEvent.PORT_ACTIVE);

        assertThat(node.status().fatal()).isFalse();
        assertThat(node.reaches(Scene.nid(2))).isTrue();
        assertThat(node.status().lndCounters()).containsEntry("fatal_flag_corrections", 0L);
    }

    @Test
    void aMissedEventIsMadeUpForFromThePortsRealState() {
        Node node = node(1);
        node.faults.portActive(false);
        scene.pass(5);
        assertThat(node.status().fatal()).isTrue();

        node.faults.portActive(true);
        node.faults.asyncEvents(AsyncEvent.PORT_ACTIVE).next(Fault.DROP);
        node.faults.inject(AsyncEvent.PORT_ACTIVE);
        assertThat(node.status().fatal()).isTrue();
        scene.pass(5);

        assertThat(node.status().fatal()).isFalse();
        assertThat(node.status().lndCounters()).containsEntry("fatal_flag_corrections", 2L);
    }
}
