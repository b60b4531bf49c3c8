package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Replaces the o2ib LND while checked messages cross the router both ways. */
final class ReloadDemo {
    private static final String ROW = "%-7s %12s %10s %9s %16s%n";
    private static final int RELOADS = 3;
    private static final int MESSAGES_BETWEEN = 500;
    private static final Workload LOAD =
            Workload.of(Operation.MIXED, 256, 65_536, Header.MTU).withConcurrency(8);

    private ReloadDemo() {}

    static void run(RouterProcess router, Node tcp, Node o2ib) throws IOException {
        System.out.printf("%nlnetctl lnd reload o2ib, while PUTs and GETs flow both ways:%n%n");
        System.out.printf(ROW, "reload", "connections", "transfers", "pause ms", "messages so far");
        RouterCounters before = router.counters();
        SteadyLoad load = new SteadyLoad(List.of(new SteadyLoad.Pair(tcp, o2ib)), LOAD);
        for (int reload = 1; reload <= RELOADS; reload++) {
            load.advance(MESSAGES_BETWEEN);
            ReloadOutcome moved = ReloadOutcome.parse(router.lnetctl("lnd", "reload", "o2ib"));
            String pause = String.format(Locale.ROOT, "%.1f", moved.pauseMs());
            System.out.printf(ROW, reload, moved.connections(), moved.transfers(), pause, load.messages());
        }
        load.advance(MESSAGES_BETWEEN);
        List<ClientReport> runs = load.stop();

        RouterCounters expected = RouterCounters.expectedAfter(runs);
        RouterCounters after = router.counters();
        new RouterCounters(
                        after.routeCount() - before.routeCount(),
                        after.routeLength() - before.routeLength(),
                        after.dropCount(),
                        after.errors())
                .requireEqualTo(expected);
        System.out.printf(
                "%n%d messages with %d bytes: %d lost, doubled or corrupt, and %d dropped by the router.%n",
                expected.routeCount() / 2,
                expected.routeLength(),
                runs.stream().mapToLong(run -> run.errors().total()).sum(),
                after.dropCount());
    }
}
