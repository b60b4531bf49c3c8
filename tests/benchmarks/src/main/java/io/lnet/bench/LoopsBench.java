package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.table.PeerTable;
import io.lnet.router.table.Tables;
import io.lnet.testkit.traffic.ClientReport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One pair of nodes that belong to the same one of two event loops, with one bulk connection each way and with two. */
final class LoopsBench {
    private static final int LOOPS = 2;
    private static final int IN_FLIGHT = 16;
    private static final List<Exchange> BULK = List.of(Exchange.put(Header.MTU));

    private final List<BareRun.Flow> flows;
    private final Jvm router;

    /** The loops' CPU times are in rising order. */
    private record Round(ClientReport report, List<Long> cpuNs) {
        double percentBusy(int loop) {
            return 100.0 * cpuNs.get(loop) / report.elapsed().toNanos();
        }
    }

    private LoopsBench(Testbed testbed, BareGenerator generator, int connsPerPeer) throws IOException {
        Tuning tuning = Tuning.withFreePorts(testbed, IN_FLIGHT).withConnsPerPeer(connsPerPeer);
        List<Nid> nids = List.of(testbed.newNid("tcp"), testbed.newNid("tcp1"));
        RouterProcess process = new RouterProcess(
                testbed, tuning, nids, tuning.configuration(nids, "event_loops: " + LOOPS), List.of());
        router = new Jvm(testbed, process.child());
        flows = generator.through(
                process, tuning, List.of(ofFirstLoop(testbed, "tcp")), List.of(ofFirstLoop(testbed, "tcp1")));
    }

    private static Nid ofFirstLoop(Testbed testbed, String net) {
        PeerTable table = new Tables(RouterConfig.of(), LOOPS).peers();
        return Stream.generate(() -> testbed.newNid(net))
                .filter(nid -> table.loopOf(nid) == 0)
                .findFirst()
                .orElseThrow();
    }

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        BareGenerator generator = testbed.start(() -> new BareGenerator(Wiring.loopback(testbed)));
        List<LoopsBench> routers =
                List.of(new LoopsBench(testbed, generator, 1), new LoopsBench(testbed, generator, 2));
        for (LoopsBench each : routers) {
            each.measure(options.warmUpTime().multipliedBy(2));
        }
        List<List<Round>> rounds = Rounds.interleave(
                options.relayRounds(),
                routers.stream()
                        .<Testbed.Starter<Round>>map(each -> () -> each.measure(options.relaySampleTime()))
                        .toList());
        List<Figure> figures = new ArrayList<>();
        for (int i = 0; i < routers.size(); i++) {
            String name = "conns_per_peer " + (i + 1);
            figures.add(Figure.of(name, "MB/s", rounds.get(i), round -> round.report.bytesPerSecond() / 1e6));
            figures.add(
                    Figure.of(name + ", the busier loop", "% of a core", rounds.get(i), round -> round.percentBusy(1)));
            figures.add(
                    Figure.of(name + ", the other loop", "% of a core", rounds.get(i), round -> round.percentBusy(0)));
        }
        return figures;
    }

    private Round measure(Duration time) throws IOException {
        List<Long> before = router.cpuNsOfLoops();
        ClientReport report = BareRun.run(flows, BULK, IN_FLIGHT, time);
        List<Long> after = router.cpuNsOfLoops();
        return new Round(
                report,
                IntStream.range(0, LOOPS)
                        .mapToObj(loop -> after.get(loop) - before.get(loop))
                        .sorted()
                        .toList());
    }
}
