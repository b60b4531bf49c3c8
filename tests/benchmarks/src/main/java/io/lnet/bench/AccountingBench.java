package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Routers with the traffic bundle beside routers without it. There are several of each, since no two JVMs compile alike. */
final class AccountingBench {
    private static final List<String> FEATURES =
            List.of("lnet-lnd-tcp", "lnet-policy-health-credits", "lnet-config", "lnet-lnetctl");
    private static final List<String> OBSERVERS = List.of("lnet-traffic", "lnet-capture", "lnet-events");
    private static final Workload BULK =
            Workload.of(Operation.PUT, Header.MTU).withConcurrency(8).unchecked();

    private record Round(double rpcsPerSecond, double cpuNsPerRpc, double bytesPerRpc, double bulkBytesPerSecond) {}

    private AccountingBench() {}

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        List<Round> with = new ArrayList<>();
        List<Round> without = new ArrayList<>();
        for (int pair = 0; pair < options.longRounds(); pair++) {
            try (Testbed own = testbed.start(Testbed::new)) {
                List<List<Round>> rounds = Rounds.interleave(
                        options.relayRounds(),
                        List.of(
                                start(
                                        own,
                                        options,
                                        Stream.concat(FEATURES.stream(), OBSERVERS.stream())
                                                .toList()),
                                start(own, options, FEATURES)));
                with.addAll(rounds.getFirst());
                without.addAll(rounds.getLast());
            }
        }
        return List.of(
                compare("small RPCs", "a second", with, without, Round::rpcsPerSecond),
                compare("CPU for each", "ns", with, without, Round::cpuNsPerRpc),
                compare("1 MiB PUTs", "MB/s", with, without, round -> round.bulkBytesPerSecond / 1e6),
                Figure.of("the loop allocates", "bytes/RPC", with, Round::bytesPerRpc));
    }

    private static Figure compare(
            String name, String unit, List<Round> with, List<Round> without, ToDoubleFunction<Round> value) {
        return Figure.of(name, unit, with, value).against(Figure.of("no accounting", unit, without, value));
    }

    private static Testbed.Starter<Round> start(Testbed testbed, BenchOptions options, List<String> features)
            throws IOException {
        RouterProcess router =
                RouterProcess.withFeatures(testbed, Tuning.withFreePorts(testbed, 64), features, "tcp", "tcp1");
        Jvm jvm = new Jvm(testbed, router.child());
        Node client = router.addNode("tcp");
        Node server = router.addNode("tcp1");
        RpcFlow rpcs = new RpcFlow(client, server);
        client.send(server, BULK.withDuration(options.warmUpTime()));
        rpcs.run(options.warmUpTime().multipliedBy(2));
        Duration time = options.relaySampleTime();
        return () -> {
            long bytesBefore = loopBytes(jvm);
            Duration cpuBefore = router.child().cpuTime();
            double count = rpcs.run(time);
            long cpuNs = router.child().cpuTime().minus(cpuBefore).toNanos();
            return new Round(
                    count * 1e9 / time.toNanos(),
                    cpuNs / count,
                    (loopBytes(jvm) - bytesBefore) / count,
                    client.send(server, BULK.withDuration(time)).bytesPerSecond());
        };
    }

    private static long loopBytes(Jvm jvm) throws IOException {
        return Objects.requireNonNull(jvm.allocatedBytesByThread().get("lnet-loop-0"));
    }
}
