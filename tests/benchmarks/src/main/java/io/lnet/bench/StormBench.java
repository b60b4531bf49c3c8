package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToDoubleFunction;

/** Connects 10,000 new peers at once, while two nodes exchange small messages through the same router. */
final class StormBench {
    private static final int PEERS = 10_000;
    private static final int BYTES = 256;
    private static final Workload EXISTING = Workload.of(Operation.PUT, BYTES).withConcurrency(8);

    private final Testbed testbed;
    private final Tuning tuning;
    private final RouterProcess router;
    private final Node client;
    private final Node server;

    private record Storm(double seconds, double routerCpuSeconds, ClientReport existing) {}

    private StormBench(Testbed testbed) throws IOException {
        this.testbed = testbed;
        tuning = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        router = new RouterProcess(testbed, tuning, "tcp", "tcp1");
        client = router.addNode("tcp");
        server = router.addNode("tcp1");
    }

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        Crowd.requireDescriptors(PEERS);
        return new StormBench(testbed).measure(options);
    }

    private List<Figure> measure(BenchOptions options) throws IOException {
        Jvm jvm = new Jvm(testbed, router.child());
        client.send(server, EXISTING.withDuration(options.warmUpTime()));
        List<ClientReport> calm = new ArrayList<>();
        List<Storm> storms = new ArrayList<>();
        for (int round = 0; round < options.longRounds(); round++) {
            calm.add(client.send(server, EXISTING.withDuration(options.sampleTime())));
            try (Crowd crowd = new Crowd(tuning.acceptPort())) {
                storms.add(storm(crowd, jvm));
            }
            Waits.until(() -> jvm.descriptors() < PEERS / 10, "the router's closing of the connections");
        }
        RouterCounters counters = router.counters();
        List<ClientReport> stormy = storms.stream().map(Storm::existing).toList();
        return List.of(
                Figure.of("until all 10,000 are served", "s", storms, Storm::seconds),
                Figure.of("the router's work meanwhile", "CPU s", storms, Storm::routerCpuSeconds),
                Figure.of("messages that the router dropped", "in all", (double) counters.dropCount()),
                beside(stormy, calm, "messages/s", ClientReport::messagesPerSecond),
                beside(stormy, calm, "p99 ms", report -> report.latency().p99Ns() / 1e6),
                beside(stormy, calm, "slowest ms", report -> report.latency().maxNs() / 1e6));
    }

    /** A peer is served when it has connected, pinged, pushed, and had a PUT acknowledged from beyond the router. */
    private Storm storm(Crowd crowd, Jvm jvm) throws IOException {
        Nid target = crowd.join(router.nids().getLast()).nid();
        AtomicInteger served = new AtomicInteger();
        TrafficClient existing = client.begin(server, EXISTING);
        long startNs = System.nanoTime();
        long cpuNs = jvm.cpuNs();
        for (int i = 0; i < PEERS; i++) {
            CrowdPeer peer = crowd.add(router.nids().getFirst(), 1);
            peer.introduce(() -> peer.put(target, BYTES, served::incrementAndGet));
            // A real peer sends its HELLO at once, and this one would else be silent until the last has dialled.
            if (i % 1000 == 0) {
                crowd.poll();
            }
        }
        crowd.runUntil(() -> served.get() == PEERS, "serving " + PEERS + " new peers");
        Storm storm = new Storm((System.nanoTime() - startNs) / 1e9, (jvm.cpuNs() - cpuNs) / 1e9, Node.end(existing));
        // The router's own pushes are answered before the peers hang up.
        crowd.runFor(Duration.ofMillis(500));
        return storm;
    }

    private static Figure beside(
            List<ClientReport> stormy, List<ClientReport> calm, String unit, ToDoubleFunction<ClientReport> value) {
        return Figure.of("existing traffic meanwhile", unit, stormy, value)
                .against(Figure.of("before", unit, calm, value));
    }
}
