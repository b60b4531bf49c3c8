package io.lnet.bench;

import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Reloads both LNDs in turn under checked traffic, and fails if a message suffers or the router grows. */
public final class Soak {
    private static final int DEFAULT_RELOADS = 1000;
    private static final int WARM_UP_RELOADS = 200;
    private static final int REPORTS = 5;
    private static final Workload LOAD =
            Workload.of(Operation.MIXED, 0, 256, 4097, 65_536, Header.MTU).withConcurrency(8);

    private final Testbed testbed;
    private final RouterProcess router;
    private final SteadyLoad load;
    private int reloads;

    private Soak(Testbed testbed) throws IOException {
        this.testbed = testbed;
        Tuning tuning = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        router = new RouterProcess(testbed, tuning, "tcp", "o2ib");
        load = new SteadyLoad(List.of(new SteadyLoad.Pair(router.addNode("tcp"), router.addNode("o2ib"))), LOAD);
    }

    public static void main(String[] arguments) {
        if (arguments.length > 1 || (arguments.length == 1 && !arguments[0].matches("[1-9]\\d{0,6}"))) {
            System.err.println("Usage: ./run soak [RELOADS], where RELOADS is from 1 to 9999999");
            System.exit(2);
        }
        int count = arguments.length == 0 ? DEFAULT_RELOADS : Integer.parseInt(arguments[0]);
        System.exit(Testbed.run("soak", testbed -> new Soak(testbed).run(count)));
    }

    private void run(int count) throws IOException {
        printRow("reloads", "messages", gauge -> gauge.title);
        Holdings start = reloadUntil(WARM_UP_RELOADS);
        Holdings end = start;
        for (int report = 1; report <= REPORTS; report++) {
            end = reloadUntil(WARM_UP_RELOADS + count * report / REPORTS);
        }
        printRow("may grow", "", gauge -> gauge.allowance(count));
        List<ClientReport> runs = load.stop();
        router.counters().requireEqualTo(RouterCounters.expectedAfter(runs));
        List<String> grown = end.grownSince(start, count);
        if (!grown.isEmpty()) {
            throw new Failure("these have grown: " + String.join(", ", grown));
        }
        System.out.println("Nothing has grown past its allowance, and each of " + load.messages()
                + " messages arrived once and intact.");
    }

    private Holdings reloadUntil(int goal) throws IOException {
        while (reloads < goal) {
            ReloadOutcome.ofReloading(router, reloads++ % 2 == 0 ? "o2ib" : "tcp");
        }
        load.advance(1);
        Holdings now = Holdings.of(testbed, router);
        printRow(reloads, load.messages(), now.all()::get);
        return now;
    }

    private static void printRow(Object reloads, Object messages, Function<Gauge, Object> cell) {
        System.out.printf("%8s %10s", reloads, messages);
        for (Gauge gauge : Gauge.values()) {
            System.out.printf(" %" + Math.max(8, gauge.title.length()) + "s", cell.apply(gauge));
        }
        System.out.println();
    }
}
