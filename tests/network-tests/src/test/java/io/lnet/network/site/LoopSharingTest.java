package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.Router;
import io.lnet.router.table.PeerTable;
import io.lnet.router.table.Tables;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loops scale with the processors only if none writes to what another writes. */
class LoopSharingTest {
    private static final int LOOPS = 2;
    private static final RouterConfig ROUTER =
            Site.node("127.0.1.10@tcp", "127.0.2.10@o2ib", "127.0.2.11@o2ib").withRouting(true);
    private static final Workload TRAFFIC =
            Workload.of(Operation.MIXED, 0, 256, 8192).withCount(6);

    private record Flow(Router client, String server) {}

    @Test
    void twoFlowsOnDifferentLoopsWriteToNoCommonObject() {
        try (Site site = new Site(1)) {
            Router router = site.start(site.network.addHost(LOOPS), ROUTER);
            List<Flow> flows = List.of(flowOn(site, 0), flowOn(site, 1));
            // Discovery and the connections of both rails are settled first.
            for (int round = 0; round < 3; round++) {
                flows.forEach(flow -> site.runTraffic(flow.client(), flow.server(), TRAFFIC));
                site.network.advance(Duration.ofSeconds(2));
            }

            Map<Object, String> first = writtenBy(flows.getFirst(), site, router);
            Map<Object, String> second = writtenBy(flows.getLast(), site, router);

            // The search reaches the core, both LNDs and the provider.
            assertThat(first.keySet().stream().map(object -> object.getClass().getPackageName()))
                    .contains(
                            "io.lnet.router.forward",
                            "io.lnet.lnd.tcp.transfer",
                            "io.lnet.lnd.o2ib.credits",
                            "io.lnet.iwarp");
            assertThat(first.keySet().stream()
                            .filter(second::containsKey)
                            .map(shared -> shared.getClass().getName() + " " + first.get(shared)))
                    .isEmpty();
        }
    }

    /** It looks after every step of the simulation, so it also sees a count that goes up and comes down again. */
    private static Map<Object, String> writtenBy(Flow flow, Site site, Router router) {
        Writes writes = new Writes(router);
        CompletableFuture<ClientReport> run =
                site.startTraffic(flow.client(), flow.server(), TRAFFIC).result();
        site.network.runUntil(
                () -> {
                    writes.look();
                    return run.isDone();
                },
                Duration.ofSeconds(1));
        site.network.runUntilIdle();
        writes.look();
        assertThat(run.join().messages()).isEqualTo(TRAFFIC.count());
        return writes.written();
    }

    private static Flow flowOn(Site site, int loop) {
        String server = nidOn(loop, "127.0.2.%d@o2ib");
        TrafficServer.start(site.start(Site.node(server).withRoutes(Site.route("tcp", "127.0.2.10@o2ib")))
                .endpoint());
        return new Flow(
                site.start(Site.node(nidOn(loop, "127.0.1.%d@tcp")).withRoutes(Site.route("o2ib", "127.0.1.10@tcp"))),
                server);
    }

    private static String nidOn(int loop, String pattern) {
        PeerTable table = new Tables(ROUTER, LOOPS).peers();
        return IntStream.range(20, 250)
                .mapToObj(pattern::formatted)
                .filter(nid -> table.loopOf(Nid.parse(nid)) == loop)
                .findFirst()
                .orElseThrow();
    }
}
