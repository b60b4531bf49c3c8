package io.lnet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures the real distribution beside HAProxy and a direct connection. docs/maintaining/benchmarks.md gives the method. */
public final class Bench {
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final Testbed testbed;
    private final BenchOptions options;
    private final List<Comparison> comparisons = new ArrayList<>();
    private final Map<Part, List<Figure>> figures = new LinkedHashMap<>();
    private String reloads = "[]";

    private Bench(Testbed testbed, BenchOptions options) {
        this.testbed = testbed;
        this.options = options;
    }

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments)));
    }

    private static int run(List<String> arguments) {
        if (arguments.contains("--help") || arguments.contains("-h")) {
            System.out.println(BenchOptions.USAGE);
            return 0;
        }
        try {
            BenchOptions options = BenchOptions.parse(arguments);
            return Testbed.run("bench", testbed -> new Bench(testbed, options).measureAll());
        } catch (Failure e) {
            System.err.println("bench: " + e.getMessage() + "\n" + BenchOptions.USAGE);
            return 2;
        }
    }

    private void measureAll() throws IOException {
        boolean needsHaProxy = options.parts().stream().anyMatch(Part::needsHaProxy);
        Map<String, String> setup = describeSetup(needsHaProxy ? findHaProxy() : null);
        setup.forEach((name, value) -> System.out.println(name + ": " + value));
        System.out.println("Each figure is the median of the rounds (least-greatest). CPU time is the relay's alone.");
        for (Part part : options.parts()) {
            HostTime before = HostTime.now();
            // Each part's processes and sockets are gone before the next begins.
            try (Testbed own = testbed.start(Testbed::new)) {
                measure(part, own);
            }
            String steal = String.format(Locale.ROOT, "%.1f%%", HostTime.now().percentStolenSince(before));
            setup.put("steal_" + part.label(), steal);
            System.out.println("A hypervisor took " + steal + " of the processors' time during " + part.flag() + ".");
            save(setup);
        }
    }

    private void measure(Part part, Testbed own) throws IOException {
        switch (part) {
            case RELAY -> {
                RelayBench relays = new RelayBench(own, options, Wiring.loopback(own), findHaProxy());
                for (Scenario scenario : Scenario.ALL) {
                    report(relays.compare(scenario));
                }
            }
            case VETH -> compareOverVeth(own);
            case LOOPS -> report(part, LoopsBench.run(own, options));
            case POLICIES -> {
                RailBench rails = new RailBench(own, options);
                report(rails.onEqualRails());
                report(rails.withASlowRail());
                report(part, LossyRailBench.run(own, options));
            }
            case RELOAD -> reloads = ReloadBench.run(own, options);
            case WARMUP -> report(part, WarmUpBench.run(own, options));
            case ALLOCATION -> report(part, AllocationBench.run(own, options));
            case CHOICE -> report(part, ChoiceBench.run(options));
            case PEERS -> report(part, PeersBench.run(own, options));
            case STORM -> report(part, StormBench.run(own, options));
            case IDLE -> report(part, IdleBench.run(own, options));
            case SCRUB -> report(part, ScrubBench.run(options));
            case ACCOUNTING -> report(part, AccountingBench.run(own, options));
            case FAIRNESS -> {
                List<Figure> all = new ArrayList<>(StallBench.run(own, StallCase.all(options.deadNodeCounts())));
                all.addAll(FairnessBench.run(own, options));
                all.addAll(BesideBulkBench.run(own, options, findHaProxy()));
                report(part, all);
            }
            case GUEST -> report(part, GuestBench.run(own, options));
        }
    }

    private void compareOverVeth(Testbed own) throws IOException {
        if (!Namespace.canRun("ip link")) {
            System.out.println("The comparison over veth is left out: it needs root and iproute2.");
            return;
        }
        RelayBench relays = new RelayBench(own, options, Wiring.veth(own), findHaProxy());
        for (Scenario scenario : Scenario.ALL) {
            if (scenario.workload().concurrency() > 1) {
                report(relays.compare(scenario.onVeth()));
            }
        }
    }

    /** After each part, so that one which fails loses none of the earlier figures. */
    private void save(Map<String, String> setup) throws IOException {
        Path json = options.json();
        if (json != null) {
            Files.writeString(json, JsonReport.of(setup, comparisons, reloads, figures));
        }
        Path ratios = options.ratios();
        if (ratios != null) {
            List<Figure> all = new ArrayList<>();
            comparisons.forEach(comparison -> all.addAll(Headlines.of(comparison)));
            figures.values().forEach(all::addAll);
            Files.writeString(ratios, RatioPlot.svg(all));
        }
    }

    private void report(Part part, List<Figure> found) {
        figures.put(part, found);
        System.out.println(TextReport.of(part, found));
    }

    private static HaProxy findHaProxy() {
        return HaProxy.find()
                .orElseThrow(() -> new Failure("found no haproxy, which is the baseline. Install it with"
                        + " 'apt install haproxy' or 'dnf install haproxy'; its service need not run."));
    }

    private void report(Comparison comparison) {
        comparisons.add(comparison);
        System.out.println(TextReport.of(comparison));
    }

    private Map<String, String> describeSetup(@Nullable HaProxy haProxy) throws IOException {
        Map<String, String> setup = new LinkedHashMap<>();
        String model = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.replaceFirst("[^:]*: *", ""))
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        setup.put("processors", PROCESSORS + " x " + model);
        setup.put("load", Files.readString(Path.of("/proc/loadavg")).replaceFirst("(?s) .*", ""));
        setup.put("linux", System.getProperty("os.version"));
        setup.put("java", Runtime.version().toString());
        if (haProxy != null) {
            setup.put("haproxy", haProxy.version(testbed));
            setup.put(
                    "rounds",
                    options.relayRounds() + " of " + options.relaySampleTime().toMillis() + " ms");
        }
        return setup;
    }
}
