package io.lnet.bench;

import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The rate of small messages just after a start and just after an LND's reload, while the JVM still compiles. */
final class WarmUpBench {
    private static final Duration FIRST = Duration.ofSeconds(2);
    private static final Workload SMALL =
            Workload.of(Operation.PUT, 256).withConcurrency(64).unchecked();
    private static final double TARGET = 0.7;

    private record Round(double afterStart, double warm, double afterReload) {}

    private WarmUpBench() {}

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        // The first round warms the generator, which runs in this JVM.
        measure(testbed, options);
        List<Round> rounds = new ArrayList<>();
        while (rounds.size() < options.longRounds()) {
            rounds.add(measure(testbed, options));
        }
        Figure warm = Figure.of("warm", "messages/s", rounds, Round::warm);
        return List.of(
                Figure.of("the first 2 s after a start", "messages/s", rounds, Round::afterStart)
                        .against(warm)
                        .atLeast(TARGET, "256-byte PUTs after a start / warm"),
                Figure.of("the first 2 s after a reload", "messages/s", rounds, Round::afterReload)
                        .against(warm)
                        .atLeast(TARGET, "256-byte PUTs after a reload / warm"));
    }

    private static Round measure(Testbed testbed, BenchOptions options) throws IOException {
        try (Testbed own = testbed.start(Testbed::new)) {
            RouterProcess router = new RouterProcess(own, Tuning.withFreePorts(own, 64), "tcp", "tcp1");
            Node client = router.addNode("tcp");
            Node server = router.addNode("tcp1");
            double afterStart = rate(client, server, FIRST);
            rate(client, server, options.warmUpTime());
            double warm = rate(client, server, FIRST);
            router.call("lnd", "reload", "tcp");
            return new Round(afterStart, warm, rate(client, server, FIRST));
        }
    }

    private static double rate(Node client, Node server, Duration time) {
        return client.send(server, SMALL.withDuration(time)).messagesPerSecond();
    }
}
