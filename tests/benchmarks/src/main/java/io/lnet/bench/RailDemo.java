package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Swaps the policy under load, and then cuts and mends a rail, showing where the router's counters say messages went. */
final class RailDemo {
    private static final String ROW = "%-40s %9s %9s %9s %9s%n";
    private static final Workload PUTS =
            Workload.of(Operation.PUT, 4096).withConcurrency(4).withCount(2000);

    private final RailNetwork network;
    private final RouterProcess router;
    private List<Long> counted = List.of();

    private RailDemo(RailNetwork network) {
        this.network = network;
        this.router = network.router();
    }

    static void run(Testbed testbed) throws IOException {
        System.out.printf(
                "%nStarting a router with two NIs towards a server with two rails, each through a relay...%n%n");
        new RailDemo(RailNetwork.start(testbed, 2)).show();
    }

    private void show() throws IOException {
        Nid second = network.serverNids().getLast();
        router.deploy(
                "io.lnet.policy.weighted.cfg", "weights = " + network.rails().getFirst() + "=3\n");
        Waits.until(() -> router.child().output().contains("io.lnet.policy.weighted now has"), "reading the weights");
        // Discovery's own messages cross now, outside the table.
        network.send(PUTS);
        counted = count();
        System.out.printf(
                ROW, PUTS.count() + " checked PUTs in each row", "from NI 1", "from NI 2", "to rail 1", "to rail 2");
        row("policy health-credits");
        swapUnderLoad();
        row("lnetctl policy set weighted (3:1)");

        network.relay().cut(second);
        row("rail 2 is cut");
        network.relay().standBeforeServer(second);
        Waits.until(() -> healthOf(second) == 1000, "the recovery of " + second);
        counted = count();
        row("rail 2 is mended, and has recovered");
        System.out.printf("%nEvery PUT arrived once and intact, also while the policy was swapped.%n");
    }

    private void swapUnderLoad() throws IOException {
        CompletableFuture<ClientReport> load = CompletableFuture.supplyAsync(
                () -> network.send(Workload.of(Operation.PUT, 4096).withDuration(Duration.ofSeconds(3))));
        router.lnetctl("policy", "set", "weighted");
        Waits.result(load, "traffic during the swap");
        counted = count();
    }

    private void row(String title) throws IOException {
        network.send(PUTS);
        List<Long> before = counted;
        counted = count();
        System.out.printf(
                ROW,
                Stream.concat(
                                Stream.of(title),
                                IntStream.range(0, counted.size()).mapToObj(i -> counted.get(i) - before.get(i)))
                        .toArray());
    }

    private List<Long> count() throws IOException {
        String shown = router.lnetctl("net", "show", "-v", "2") + router.lnetctl("peer", "show", "-v", "2");
        return Stream.concat(network.rails().stream(), network.serverNids().stream())
                .map(nid -> read(shown, nid, "sent_stats:\\s+put"))
                .toList();
    }

    private long healthOf(Nid nid) {
        try {
            return read(router.lnetctl("peer", "show", "-v", "2"), nid, "health value");
        } catch (IOException e) {
            throw new Failure("cannot run lnetctl", e);
        }
    }

    private static long read(String yaml, Nid nid, String key) {
        Matcher matcher = Pattern.compile("(?s)- +nid: " + Pattern.quote(nid.toString()) + "\n.*?" + key + ": (\\d+)")
                .matcher(yaml);
        if (!matcher.find()) {
            throw new Failure("lnetctl shows no " + key + " for " + nid + ":\n" + yaml);
        }
        return Long.parseLong(matcher.group(1));
    }
}
