package io.lnet.bench;

import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Sends checked traffic both ways between a tcp node and an o2ib node, through the real distribution. */
public final class Demo {
    private static final String ROW = "%-12s %-4s %8s %9s %11s %8s %8s%n";
    private static final int IN_FLIGHT = 8;
    private static final List<Workload> WORKLOADS = List.of(
            Workload.of(Operation.PUT, 256).withCount(10_000),
            Workload.of(Operation.GET, 256).withCount(10_000),
            Workload.of(Operation.PUT, Header.MTU).withCount(500),
            Workload.of(Operation.GET, Header.MTU).withCount(500));

    private Demo() {}

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            System.err.println("demo: it takes no arguments, but got '" + arguments[0] + "'");
            System.exit(2);
        }
        System.exit(Testbed.run("demo", Demo::run));
    }

    private static void run(Testbed testbed) throws IOException {
        Tuning tuning = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        System.out.println("Starting the router...");
        RouterProcess router = new RouterProcess(testbed, tuning, "tcp", "o2ib");
        Node tcp = router.addNode("tcp");
        Node o2ib = router.addNode("o2ib");
        System.out.printf("%n%s <-> router %s <-> %s (iWARP in Java)%n%n", tcp.nid(), router.nids(), o2ib.nid());
        System.out.printf(ROW, "from -> to", "", "size", "messages", "bytes", "MB/s", "p50 us");
        List<ClientReport> runs = new ArrayList<>();
        WORKLOADS.forEach(workload -> runs.add(send(tcp, o2ib, workload)));
        WORKLOADS.forEach(workload -> runs.add(send(o2ib, tcp, workload)));

        RouterCounters expected = RouterCounters.expectedAfter(runs);
        System.out.printf(ROW, "total", "", "", expected.routeCount() / 2, expected.routeLength(), "", "");
        RouterCounters counters = router.counters();
        counters.requireEqualTo(expected);
        System.out.printf("%nlnetctl stats show: %s%n", counters);
        System.out.println("That agrees: each message and its response crossed once, and every byte was checked.");
        System.out.println("The speeds include that checking and a cold JVM; ./run bench measures the router.");
        ReloadDemo.run(router, tcp, o2ib);
        RailDemo.run(testbed);
    }

    private static ClientReport send(Node from, Node to, Workload workload) {
        ClientReport report = from.send(to, workload.withConcurrency(IN_FLIGHT));
        System.out.printf(
                ROW,
                from.nid().net() + " -> " + to.nid().net(),
                workload.operation(),
                workload.sizes().getFirst(),
                report.messages(),
                report.bytes(),
                String.format(Locale.ROOT, "%.1f", report.bytesPerSecond() / 1e6),
                report.latency().p50Ns() / 1000);
        return report;
    }
}
