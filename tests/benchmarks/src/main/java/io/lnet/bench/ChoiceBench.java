package io.lnet.bench;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link EightNis} under JMH, with a new JVM for each round of each benchmark. */
final class ChoiceBench {
    private static final String TIME = "ns/choice";

    private ChoiceBench() {}

    private record Fork(double nanoseconds, double bytes) {}

    static List<Figure> run(BenchOptions options) throws IOException {
        List<List<Fork>> forks = Rounds.interleave(
                options.longRounds(),
                Stream.of("plainLoop", "policy", "wholePath")
                        .<Testbed.Starter<Fork>>map(method -> () -> fork(method))
                        .toList());
        Figure plain = Figure.of("a plain loop", TIME, forks.get(0), Fork::nanoseconds);
        return List.of(
                Figure.of("health-credits", TIME, forks.get(1), Fork::nanoseconds)
                        .against(plain)
                        .atMost(2, "A choice among 8 NIs / a plain loop"),
                Figure.of("health-credits allocates", "bytes/choice", forks.get(1), Fork::bytes),
                Figure.of("finding and ending the whole path", TIME, forks.get(2), Fork::nanoseconds)
                        .against(plain),
                Figure.of("the whole path allocates", "bytes/choice", forks.get(2), Fork::bytes));
    }

    private static Fork fork(String method) {
        try {
            RunResult run = new Runner(new OptionsBuilder()
                            .include(EightNis.class.getName() + "." + method + "$")
                            .forks(1)
                            .warmupIterations(4)
                            .warmupTime(TimeValue.milliseconds(250))
                            .measurementIterations(3)
                            .measurementTime(TimeValue.milliseconds(200))
                            .addProfiler(GCProfiler.class)
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle();
            Result<?> allocated =
                    Objects.requireNonNull(run.getSecondaryResults().get("gc.alloc.rate.norm"));
            return new Fork(run.getPrimaryResult().getScore(), allocated.getScore());
        } catch (RunnerException e) {
            throw new Failure("JMH could not run " + method, e);
        }
    }
}
