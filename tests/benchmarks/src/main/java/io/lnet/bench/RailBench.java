package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Sets adaptive against health-credits, on equal rails and with one of the two slowed tenfold. */
final class RailBench {
    private static final String CONTENDER = "adaptive";
    private static final String BASELINE = "health-credits";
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
        rounds = options.longRounds();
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
        List<List<Sample>> samples =
                Rounds.interleave(rounds, List.of(() -> measure(CONTENDER), () -> measure(BASELINE)));
        return new Comparison(
                new Scenario(title, PUTS, METRICS, List.of()),
                List.of(
                        new Comparison.Series(CONTENDER, Contender.Kind.ROUTER, samples.getFirst()),
                        new Comparison.Series(BASELINE, Contender.Kind.DEFAULT_POLICY, samples.getLast())));
    }

    private Sample measure(String policy) throws IOException {
        network.router().lnetctl("policy", "set", policy);
        network.send(PUTS.withDuration(warmUp));
        return new Sample(network.send(PUTS.unchecked().withDuration(sample)), Duration.ZERO);
    }
}
