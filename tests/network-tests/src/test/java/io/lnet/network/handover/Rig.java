package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.Work;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Nodes on a simulated network. The client is host 1 and the gateway host 2, on the net of the LND under test. */
final class Rig implements AutoCloseable {
    static final Workload ONE_GET = Workload.of(Operation.GET, 70_000).withCount(1);

    private static final Workload ENDLESS = Workload.of(Operation.MIXED, 0, 100, 4096, 4097, 70_000, 300_000)
            .withCount(Integer.MAX_VALUE)
            .withMaxErrors(50)
            .withConcurrency(12);

    final SimulatedNetwork network;
    final Kind kind;
    final Node client;
    final Node gateway;

    private final int loops;
    private final Shapes shapes;
    private final List<Node> nodes = new ArrayList<>();
    private final List<TrafficClient> runs = new ArrayList<>();

    private Rig(Kind kind, int loops, long seed, Shapes shapes, RouterConfig ofClient, RouterConfig ofGateway) {
        this.network = new SimulatedNetwork(seed);
        this.kind = kind;
        this.loops = loops;
        this.shapes = shapes;
        gateway = add(ofGateway);
        client = add(ofClient);
    }

    /** Two nodes that have not met, and that send nothing unasked. */
    static Rig pair(Kind kind, int loops, long seed, Shapes shapes) {
        return new Rig(
                kind,
                loops,
                seed,
                shapes,
                RouterConfig.of(kind.ni(1)).with(GlobalKey.DISCOVERY, 0),
                RouterConfig.of(kind.ni(2)).with(GlobalKey.DISCOVERY, 0));
    }

    /** A server, host 3, is on the other LND's net. The gateway has so few buffers that arrivals wait. */
    static Rig routed(Kind kind, int loops, long seed, Shapes shapes) {
        Kind far = kind.other();
        Rig rig = new Rig(
                kind,
                loops,
                seed,
                shapes,
                RouterConfig.of(kind.ni(1)).withRoutes(RouteConfig.of(far.nid(3).net(), kind.nid(2))),
                RouterConfig.of(kind.ni(2), far.ni(2)).withRouting(true).withBuffers(new BufferCounts(4, 4, 4)));
        rig.add(RouterConfig.of(far.ni(3)).withRoutes(RouteConfig.of(kind.nid(1).net(), far.nid(2))));
        rig.network.delay(kind.address(1), Duration.ofNanos(110_000));
        rig.network.delay(far.address(3), Duration.ofNanos(70_000));
        rig.network.advance(Duration.ofSeconds(3));
        return rig;
    }

    /** A pair that has exchanged one message. */
    static Rig connected(Kind kind, int loops, long seed, Shapes shapes) {
        Rig rig = pair(kind, loops, seed, shapes);
        rig.assertReaches(ONE_GET);
        return rig;
    }

    /** An o2ib pair. The client's GET has its key open when the connection breaks, and the device is slow to drain. */
    static Rig draining(int loops, Shapes shapes) {
        Rig rig = connected(Kind.O2IB, loops, 988, shapes);
        String gateway = Kind.O2IB.address(2);
        rig.client.provider.completions(Work.DRAIN).next(Fault.DELAY);
        rig.network.blackHole(gateway);
        rig.start(rig.client, Kind.O2IB.nid(2), ONE_GET);
        rig.network.runUntilIdle();
        rig.network.resetConnections(gateway);
        rig.network.restore(gateway);
        rig.network.runUntilIdle();
        return rig;
    }

    void assertReaches(Workload workload) {
        ClientReport report = network.await(start(client, kind.nid(2), workload).result());
        assertThat(report.errors().first()).isEmpty();
        network.runUntilIdle();
    }

    Node add(RouterConfig config) {
        nodes.add(new Node(network, loops, config, shapes));
        return nodes.getLast();
    }

    Node server() {
        return nodes.get(2);
    }

    TrafficClient start(Node from, Nid to, Workload workload) {
        runs.add(TrafficClient.start(from.router.endpoint(), network::nowNs, to, workload));
        return runs.getLast();
    }

    /** Checked traffic both ways through the gateway. */
    void startTraffic() {
        start(client, kind.other().nid(3), ENDLESS);
        start(server(), kind.nid(1), ENDLESS);
        network.advance(Duration.ofMillis(2));
    }

    long messagesDone() {
        return runs.stream().mapToLong(run -> run.progress().messages()).sum();
    }

    /** Runs that many of the scheduler's steps, or until the run has ended. Returns whether it has. */
    boolean step(int steps, TrafficClient run) {
        int[] left = {steps};
        network.runUntil(() -> left[0]-- == 0 || run.result().isDone(), Duration.ofMinutes(1));
        return run.result().isDone();
    }

    boolean step(int steps) {
        return step(steps, runs.getLast());
    }

    /** Stops the traffic, and returns how many of its messages failed. */
    long stopTraffic() {
        List<ClientReport> reports = runs.stream().map(TrafficClient::stop).toList().stream()
                .map(network::await)
                .toList();
        runs.clear();
        network.advance(Duration.ofMillis(10));
        return reports.stream().mapToLong(report -> report.errors().total()).sum();
    }

    /** Every message arrived once and whole, and no node has noticed anything. */
    void assertUnharmed() {
        List<TrafficClient> ended = List.copyOf(runs);
        stopTraffic();
        assertThat(ended)
                .allSatisfy(run -> assertThat(run.progress().errors().first()).isEmpty());
        assertThat(nodes.stream()
                        .mapToLong(node -> node.selftest.report().messages())
                        .sum())
                .isEqualTo(ended.stream()
                        .mapToLong(run -> run.progress().messages())
                        .sum());
        nodes.forEach(Node::assertUnharmed);
    }

    void assertNothingHeld() {
        nodes.forEach(Node::assertHoldsNothing);
    }

    /** The connections ever made, and the sockets open now. iWARP's count too. */
    List<Integer> sockets() {
        return List.of(network.acceptedConnections(), network.openSockets());
    }

    @Override
    public void close() {
        try (network) {
            nodes.forEach(Node::close);
        }
    }
}
