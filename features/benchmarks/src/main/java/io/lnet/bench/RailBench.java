package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Sets adaptive against health-credits, on equal rails and with one of the two slowed tenfold. */
final class RailBench {
    private static final long FULL_SPEED = 100_000_000;
    private static final int SLOWDOWN = 10;
    private static final Workload PUTS = Workload.of(Operation.PUT, Header.MTU).withConcurrency(8);
    private static final List<Metric> METRICS = List.of(Metric.THROUGHPUT, Metric.P99);

    private final RailNetwork network;
    private final int rounds;

    /** A swap wipes what a policy has learnt, so each run has a warm-up of its own. */
    private final Duration warmUp;

    private final Duration sample;

    RailBench(Testbed testbed, BenchOptions options) throws IOException {
        network = RailNetwork.start(testbed, 1);
        rounds = options.brief() ? 1 : 3;
        warmUp = Duration.ofSeconds(options.brief() ? 2 : 4);
        sample = warmUp.multipliedBy(2);
    }

    Comparison onEqualRails() throws IOException {
        return compare("1 MiB PUTs, rails of 100 and 100 MB/s", FULL_SPEED);
    }

    Comparison withASlowRail() throws IOException {
        return compare("1 MiB PUTs, rails of 100 and 10 MB/s", FULL_SPEED / SLOWDOWN);
    }

    private Comparison compare(String title, long secondSpeed) throws IOException {
        network.relay().cableAt(network.rails().getFirst()).limitTo(FULL_SPEED);
        network.relay().cableAt(network.rails().getLast()).limitTo(secondSpeed);
        List<Comparison.Series> series = List.of(
                new Comparison.Series("adaptive", Contender.Kind.ROUTER, new ArrayList<>()),
                new Comparison.Series("health-credits", Contender.Kind.DEFAULT_POLICY, new ArrayList<>()));
        for (int round = 0; round < rounds; round++) {
            for (Comparison.Series policy : round % 2 == 0 ? series : series.reversed()) {
                network.router().lnetctl("policy", "set", policy.name());
                network.send(PUTS.withDuration(warmUp));
                policy.samples().add(new Sample(network.send(PUTS.unchecked().withDuration(sample)), Duration.ZERO));
            }
        }
        return new Comparison(new Scenario(title, PUTS, METRICS), series);
    }
}
