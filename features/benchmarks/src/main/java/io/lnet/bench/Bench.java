package io.lnet.bench;

import io.lnet.selftest.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures the real distribution beside HAProxy and a direct connection. docs/performance.md gives the method. */
public final class Bench {
    /** Enough for the scenario with the most messages in flight. */
    private static final int PEER_CREDITS = 64;

    private static final int CHECKED_MESSAGES = 128;
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final Testbed testbed;
    private final BenchOptions options;
    private final List<Comparison> comparisons = new ArrayList<>();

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
        HaProxy haProxy = options.onlyPolicies() || options.onlyReload() ? null : findHaProxy();
        Map<String, String> setup = describeSetup(haProxy);
        setup.forEach((name, value) -> System.out.println(name + ": " + value));
        System.out.println("Each figure is the median of the rounds (least-greatest). CPU time is the relay's alone.");
        if (haProxy != null) {
            List<Contender> contenders = startContenders(haProxy);
            Scenario.ALL.forEach(scenario -> report(compare(scenario, contenders)));
        }
        if (!options.onlyReload()) {
            RailBench rails = new RailBench(testbed, options);
            report(rails.onEqualRails());
            report(rails.withASlowRail());
        }
        String reloads = options.onlyPolicies() ? "[]" : ReloadBench.run(testbed, options);
        Path json = options.json();
        if (json != null) {
            Files.writeString(json, JsonReport.of(setup, comparisons, reloads));
        }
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

    private List<Contender> startContenders(HaProxy haProxy) throws IOException {
        Testbed.Ports ports = testbed.freePorts();
        Tuning tuning = new Tuning(ports.first(), ports.second(), PEER_CREDITS);
        RouterProcess router = new RouterProcess(testbed, tuning, "tcp", "tcp1", "o2ib");
        List<Contender> contenders = new ArrayList<>();
        Node client = router.addNode("tcp");
        for (String net : List.of("tcp1", "o2ib")) {
            contenders.add(new Contender(
                    "router, tcp to " + net, Contender.Kind.ROUTER, client, router.addNode(net), router.child()));
        }
        for (int threads : options.brief() ? List.of(1) : List.of(1, 2)) {
            for (HaProxy.Mode mode : HaProxy.Mode.values()) {
                contenders.add(haProxy.start(testbed, tuning, mode, threads));
            }
        }
        Node near = Node.start(testbed, tuning, testbed.newNid("tcp"));
        Node far = Node.start(testbed, tuning, testbed.newNid("tcp"));
        contenders.add(new Contender("direct, no relay", Contender.Kind.DIRECT, near, far, null));
        return contenders;
    }

    private Comparison compare(Scenario scenario, List<Contender> contenders) {
        Workload unchecked = scenario.workload().unchecked();
        List<Comparison.Series> series = new ArrayList<>();
        for (Contender contender : contenders) {
            contender.measure(scenario.workload().withCount(CHECKED_MESSAGES));
            series.add(new Comparison.Series(contender.name(), contender.kind(), new ArrayList<>()));
        }
        for (Contender contender : contenders) {
            Duration time = contender.kind() == Contender.Kind.ROUTER
                    ? options.warmUpTime()
                    : options.sampleTime().dividedBy(2);
            contender.measure(unchecked.withDuration(time));
        }
        for (int round = 0; round < options.rounds(); round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                // Every other round runs backwards, so that a drift of the machine favours nobody.
                int index = round % 2 == 0 ? turn : contenders.size() - 1 - turn;
                series.get(index)
                        .samples()
                        .add(contenders.get(index).measure(unchecked.withDuration(options.sampleTime())));
            }
        }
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
            setup.put("rounds", options.rounds() + " of " + options.sampleTime().toMillis() + " ms");
        }
        return setup;
    }
}
