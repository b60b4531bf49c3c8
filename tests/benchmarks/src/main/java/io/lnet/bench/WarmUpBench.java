package io.lnet.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The rate of small messages just after a start and just after an LND's reload, while the JVM still compiles. */
final class WarmUpBench {
    private static final Duration FIRST = Duration.ofSeconds(2);
    private static final int IN_FLIGHT = 64;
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
            Tuning tuning = Tuning.withFreePorts(own, IN_FLIGHT).withConnsPerPeer(1);
            RouterProcess router = new RouterProcess(own, tuning, "tcp", "tcp1");
            List<BareRun.Flow> flow = own.start(() -> new BareGenerator(Wiring.loopback(own)))
                    .through(router, tuning, List.of(own.newNid("tcp")), List.of(own.newNid("tcp1")));
            double afterStart = rate(flow, FIRST);
            rate(flow, options.warmUpTime());
            double warm = rate(flow, FIRST);
            router.call("lnd", "reload", "tcp");
            return new Round(afterStart, warm, rate(flow, FIRST));
        }
    }

    private static double rate(List<BareRun.Flow> flow, Duration time) {
        return BareRun.run(flow, List.of(Exchange.put(256)), IN_FLIGHT, time).messagesPerSecond();
    }
}
