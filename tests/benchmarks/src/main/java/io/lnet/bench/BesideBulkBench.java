package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The round trip of small messages while 1 MiB ones cross the same relay, for the router and for HAProxy. */
final class BesideBulkBench {
    private static final int BULK_IN_FLIGHT = 8;
    private static final int BULK_SENDERS = 4;
    private static final long RAIL_BYTES_PER_SECOND = 100_000_000;
    private static final Workload BULK = Workload.of(Operation.PUT, Header.MTU)
            .withConcurrency(BULK_IN_FLIGHT)
            .unchecked();
    private static final Workload SMALL = Workload.of(Operation.PUT, 256).unchecked();

    /** Eight in flight leave a small host no idle processor, so that one at a time shows the relay's own delay better. */
    private static final List<Mix> MIXES = List.of(
            new Mix("its own 8 MiB", 0, BULK_IN_FLIGHT),
            new Mix("others' 8 MiB", 1, BULK_IN_FLIGHT),
            new Mix("others' 1 MiB", 1, 1));

    private BesideBulkBench() {}

    /** The first pair of nodes sends the bulk. */
    private record Mix(String name, int smallPair, int bulkInFlight) {}

    private record Both(ClientReport small, ClientReport bulk) {}

    static List<Figure> run(Testbed testbed, BenchOptions options, HaProxy haProxy) throws IOException {
        Tuning tuning = Tuning.withFreePorts(testbed, 2 * BULK_IN_FLIGHT);
        RouterProcess router = new RouterProcess(testbed, tuning, "tcp", "tcp1");
        List<Contender> routed = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            routed.add(new Contender(
                    "router", Contender.Kind.ROUTER, router.addNode("tcp"), router.addNode("tcp1"), router.child()));
        }
        List<Contender> proxied = haProxy.start(testbed, tuning, HaProxy.Mode.SPLICE, HaProxy.Threads.ONE, 2);
        measure(routed, MIXES.get(1), options.warmUpTime());
        Duration time = options.sampleTime().dividedBy(2);
        List<Figure> figures = new ArrayList<>();
        for (Mix mix : MIXES) {
            List<List<Both>> runs = Rounds.interleave(
                    options.rounds(), List.of(() -> measure(routed, mix, time), () -> measure(proxied, mix, time)));
            String name = "256 bytes beside " + mix.name();
            figures.add(
                    compare(name, "p50 us", runs, both -> both.small().latency().p50Ns() / 1e3));
            figures.add(
                    compare(name, "p99 us", runs, both -> both.small().latency().p99Ns() / 1e3));
            figures.add(compare("that bulk", "MB/s", runs, both -> both.bulk().bytesPerSecond() / 1e6));
        }
        figures.add(behindABacklog(testbed, options));
        return figures;
    }

    /** Bulk messages queue in the router for a slow server. In that queue, a small one would take as long as they do. */
    private static Figure behindABacklog(Testbed testbed, BenchOptions options) throws IOException {
        RailNetwork network = RailNetwork.start(testbed, 1);
        network.rails().forEach(rail -> network.relay().cableAt(rail).limitTo(RAIL_BYTES_PER_SECOND));
        List<Node> senders = new ArrayList<>();
        for (int i = 0; i < BULK_SENDERS; i++) {
            senders.add(network.router().addNode("tcp"));
        }
        network.send(SMALL.withDuration(options.sampleTime()));
        List<Both> rounds = new ArrayList<>();
        for (int round = 0; round < options.longRounds(); round++) {
            List<TrafficClient> bulk = senders.stream()
                    .map(node -> node.begin(network.server(), BULK))
                    .toList();
            Waits.pause(options.sampleTime().dividedBy(2));
            TrafficClient small = network.client().begin(network.server(), SMALL);
            Waits.pause(options.sampleTime().multipliedBy(2));
            rounds.add(new Both(
                    Node.end(small), bulk.stream().map(Node::end).toList().getFirst()));
        }
        return Figure.of(
                        "256 bytes to a backlogged server",
                        "p50 ms",
                        rounds,
                        both -> both.small().latency().p50Ns() / 1e6)
                .against(Figure.of(
                        "the bulk",
                        "p50 ms",
                        rounds,
                        both -> both.bulk().latency().p50Ns() / 1e6));
    }

    private static Both measure(List<Contender> pairs, Mix mix, Duration time) {
        Contender bulkPair = pairs.getFirst();
        Contender smallPair = pairs.get(mix.smallPair());
        TrafficClient bulk = bulkPair.client().begin(bulkPair.server(), BULK.withConcurrency(mix.bulkInFlight()));
        TrafficClient small = smallPair.client().begin(smallPair.server(), SMALL);
        Waits.pause(time);
        return new Both(Node.end(small), Node.end(bulk));
    }

    private static Figure compare(String name, String unit, List<List<Both>> runs, ToDoubleFunction<Both> value) {
        return Figure.of(name, unit, runs.getFirst(), value).against(Figure.of("HAProxy", unit, runs.getLast(), value));
    }
}
