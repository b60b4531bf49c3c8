package io.lnet.bench;

import io.lnet.api.config.NiTunables;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Measures what a reload costs the messages that it catches. docs/maintaining/benchmarks.md gives the method. */
final class ReloadBench {
    private static final List<String> LNDS = List.of("o2ib", "tcp");
    private static final Workload LOAD =
            Workload.of(Operation.MIXED, 256, 65_536).withConcurrency(8);
    private static final int BUSY_PAIRS = 4;
    private static final int IDLE_PAIRS = 8;
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration SAMPLE = Duration.ofMillis(50);
    private static final String ROW = "%-5s %11s %22s %11s %11s %11s %6s%n";

    private final Tuning tuning;
    private final RouterProcess router;
    private final int reloads;
    private final List<SteadyLoad.Pair> busy = new ArrayList<>();
    private final List<Figures> figures = new ArrayList<>();
    private final ThroughputPlot plot = new ThroughputPlot();

    /** The steady figures are those of the same load without reloads. */
    record Figures(
            String lnd,
            long connections,
            Spread pauseMs,
            double steadyP999Ms,
            double steadySlowestMs,
            double slowestMs) {
        double ratio() {
            return slowestMs / steadyP999Ms;
        }

        String json() {
            return String.format(
                    Locale.ROOT,
                    "  {\"lnd\": \"%s\", \"connections\": %d, \"pause_ms\": %s, \"steady_p999_ms\": %.3f,"
                            + " \"steady_slowest_ms\": %.3f, \"slowest_ms\": %.3f}",
                    lnd,
                    connections,
                    JsonReport.spread(pauseMs),
                    steadyP999Ms,
                    steadySlowestMs,
                    slowestMs);
        }
    }

    private ReloadBench(Testbed testbed, boolean brief) throws IOException {
        tuning = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        router = new RouterProcess(testbed, tuning, "tcp", "o2ib");
        reloads = brief ? 2 : 5;
    }

    /** Prints the figures, and returns them as a JSON array. */
    static String run(Testbed testbed, BenchOptions options) throws IOException {
        ReloadBench bench = new ReloadBench(testbed, options.brief());
        bench.measureAll();
        Path plotFile = options.plot();
        if (plotFile != null) {
            Files.writeString(plotFile, bench.plot.svg());
        }
        return bench.figures.stream().map(Figures::json).collect(Collectors.joining(",\n", "[\n", "]"));
    }

    private void measureAll() throws IOException {
        System.out.printf(
                "%nlnd reload, %d times each, under %d checked messages in flight; in ms%n",
                reloads, 2 * BUSY_PAIRS * LOAD.concurrency());
        System.out.printf(ROW, "", "", "", "without", "without", "with", "");
        System.out.printf(ROW, "LND", "connections", "pause", "p99.9", "slowest", "slowest", "ratio");
        // A tcp node dials one control connection, and its conns_per_peer for each direction.
        for (int i = 0; i < BUSY_PAIRS; i++) {
            busy.add(addPair(8, 16));
        }
        runWithoutReloads();
        measure(plot);
        for (int i = 0; i < IDLE_PAIRS; i++) {
            addPair(58, 117);
        }
        measure(new ThroughputPlot());
        System.out.println(
                "The ratio is the slowest message with reloads to the p99.9 without; the target is 10 at most.");
    }

    private SteadyLoad.Pair addPair(int tcpConnsPerPeer, int o2ibConnsPerPeer) throws IOException {
        return new SteadyLoad.Pair(
                router.addNode("tcp", tuning.withConnsPerPeer(tcpConnsPerPeer)),
                router.addNode("o2ib", tuning.withConnsPerPeer(o2ibConnsPerPeer)));
    }

    private void measure(ThroughputPlot samples) {
        List<ClientReport> steady = runWithoutReloads();
        double p999Ms =
                steady.stream().mapToLong(run -> run.latency().p999Ns()).min().orElseThrow() / 1e6;
        for (String lnd : LNDS) {
            SteadyLoad load = new SteadyLoad(busy, LOAD);
            List<CompletableFuture<ReloadOutcome>> started = new ArrayList<>();
            for (int i = 0; i < reloads; i++) {
                sample(load, INTERVAL.dividedBy(2), samples);
                samples.mark(lnd);
                started.add(CompletableFuture.supplyAsync(
                        () -> ReloadOutcome.ofReloading(router, lnd), Thread::startVirtualThread));
                do {
                    sample(load, INTERVAL.dividedBy(2), samples);
                } while (!started.getLast().isDone());
            }
            double slowestMs = slowestMs(load.stop());
            List<ReloadOutcome> outcomes = started.stream()
                    .map(reload -> Waits.result(reload, "the reload"))
                    .toList();
            Spread pause =
                    Spread.of(outcomes.stream().map(ReloadOutcome::pauseMs).toList());
            report(new Figures(lnd, outcomes.getLast().connections(), pause, p999Ms, slowestMs(steady), slowestMs));
        }
    }

    private List<ClientReport> runWithoutReloads() {
        SteadyLoad load = new SteadyLoad(busy, LOAD);
        sample(load, INTERVAL.multipliedBy(reloads), new ThroughputPlot());
        return load.stop();
    }

    private static void sample(SteadyLoad load, Duration time, ThroughputPlot samples) {
        long lastNs = System.nanoTime();
        long lastBytes = load.bytes();
        for (long endNs = lastNs + time.toNanos(); lastNs - endNs < 0; ) {
            LockSupport.parkNanos(SAMPLE.toNanos());
            long nowNs = System.nanoTime();
            long bytes = load.bytes();
            samples.add(nowNs - lastNs, bytes - lastBytes);
            lastNs = nowNs;
            lastBytes = bytes;
        }
    }

    private void report(Figures row) {
        figures.add(row);
        Spread pause = row.pauseMs();
        System.out.printf(
                ROW,
                row.lnd(),
                row.connections(),
                tenths(pause.median()) + " (" + tenths(pause.min()) + "-" + tenths(pause.max()) + ")",
                tenths(row.steadyP999Ms()),
                tenths(row.steadySlowestMs()),
                tenths(row.slowestMs()),
                tenths(row.ratio()));
    }

    private static double slowestMs(List<ClientReport> runs) {
        return runs.stream().mapToLong(run -> run.latency().maxNs()).max().orElseThrow() / 1e6;
    }

    private static String tenths(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
