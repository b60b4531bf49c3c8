package io.lnet.bench;

import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Measures the real distribution beside HAProxy and a direct connection. docs/maintaining/benchmarks.md gives the method. */
public final class Bench {
    /** Enough for the scenario with the most messages in flight. */
    private static final int PEER_CREDITS = 64;

    private static final int CHECKED_MESSAGES = 128;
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
                List<Contender> contenders = startContenders(own, findHaProxy());
                for (Scenario scenario : Scenario.ALL) {
                    report(compare(scenario, contenders));
                }
            }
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

    private List<Contender> startContenders(Testbed own, HaProxy haProxy) throws IOException {
        Tuning tuning = Tuning.withFreePorts(own, PEER_CREDITS);
        RouterProcess router = new RouterProcess(own, tuning, "tcp", "tcp1", "o2ib");
        List<Contender> contenders = new ArrayList<>();
        Node client = router.addNode("tcp");
        for (String net : List.of("tcp1", "o2ib")) {
            contenders.add(new Contender(
                    "router, tcp to " + net, Contender.Kind.ROUTER, client, router.addNode(net), router.child()));
        }
        for (int threads : options.brief() ? List.of(1) : List.of(1, 2)) {
            for (HaProxy.Mode mode : HaProxy.Mode.values()) {
                contenders.addAll(haProxy.start(own, tuning, mode, threads, 1));
            }
        }
        Node near = Node.start(own, tuning, own.newNid("tcp"));
        Node far = Node.start(own, tuning, own.newNid("tcp"));
        contenders.add(new Contender("direct, no relay", Contender.Kind.DIRECT, near, far, null));
        return contenders;
    }

    private Comparison compare(Scenario scenario, List<Contender> contenders) throws IOException {
        Workload unchecked = scenario.workload().unchecked();
        for (Contender contender : contenders) {
            contender.measure(scenario.workload().withCount(CHECKED_MESSAGES));
        }
        for (Contender contender : contenders) {
            if (contender.kind() == Contender.Kind.ROUTER) {
                contender.measure(scenario.warmUp().withDuration(options.warmUpTime()));
            }
            Duration time = contender.kind() == Contender.Kind.ROUTER
                    ? options.sampleTime().multipliedBy(2)
                    : options.sampleTime().dividedBy(2);
            contender.measure(unchecked.withDuration(time));
        }
        Workload timed = unchecked.withDuration(options.relaySampleTime());
        List<List<Sample>> samples = Rounds.interleave(
                options.relayRounds(),
                contenders.stream()
                        .<Testbed.Starter<Sample>>map(contender -> () -> contender.measure(timed))
                        .toList());
        List<Comparison.Series> series = IntStream.range(0, contenders.size())
                .mapToObj(i -> new Comparison.Series(
                        contenders.get(i).name(), contenders.get(i).kind(), samples.get(i)))
                .toList();
        return new Comparison(scenario, series);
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
