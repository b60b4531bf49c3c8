package io.lnet.rdmacore;

import static io.lnet.rdmacore.ProfileSite.finish;
import static io.lnet.rdmacore.ProfileSite.start;

import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.guest.Shell;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmId;
import io.lnet.verbs.QueuePair;
import io.lnet.verbs.Teardown;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures what a stand-in's costs do to the router. It runs only when it is named, and its figures are no adapter's. */
public class AdapterFigures {
    private static final int ROUNDS = 3;
    private static final Workload BULK = Workload.of(Operation.PUT, 1 << 20)
            .withConcurrency(16)
            .withCount(96)
            .unchecked();

    @Test
    void bulkAndSmallMessagesWithAndWithoutTheGracePeriod() throws Exception {
        try (ProfileSite site = new ProfileSite(new StandIn(Profile.HFI1)).awaitRoutes()) {
            finish(start(site.o2ib, site.tcp, BULK));
            for (int round = 0; round < ROUNDS; round++) {
                for (int graceMs : new int[] {0, 10, 100}) {
                    site.standIn.gracePeriodMs = graceMs;
                    TrafficClient small = start(site.o2ib, site.tcp, Workload.of(Operation.PUT, 256));
                    double rate = finish(start(site.o2ib, site.tcp, BULK)).bytesPerSecond();
                    ClientReport beside = small.stop().get(60, TimeUnit.SECONDS);
                    System.out.printf(
                            "With keys that take %d ms to die: %.1f MB/s, and %.1f small messages a second beside it%n",
                            graceMs, rate / 1e6, beside.bytesPerSecond() / 256);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 2500, 10_000})
    void closingConnections(int count) throws Exception {
        Rigs.awaitRelease();
        StandIn standIn = new StandIn(Profile.MLX5);
        try (VerbsRig rig = Rigs.open(standIn.newProvider())) {
            Rigs.verdictOf(rig);
            VerbsEnd end = rig.end(0);
            Memory memory = rig.platform().memory();
            Map<CmId, Slab> connections = new LinkedHashMap<>();
            while (connections.size() < count) {
                CmId id = end.newId();
                Slab slab = memory.allocate(4096);
                end.run(() -> id.bindAddr(rig.address(0)));
                QueuePair queuePair = end.createQueuePair(id, 2);
                end.post(() -> queuePair.postRecv(1, slab, 0, 4096));
                connections.put(id, slab);
            }
            Shell.await("the registrations", standIn::registrations, made -> made >= count);

            long startNs = System.nanoTime();
            end.run(() -> connections.forEach((id, slab) -> {
                Teardown.destroy(id);
                memory.free(slab);
            }));
            Shell.await(
                    "the last to go",
                    Duration.ofMinutes(10),
                    () -> standIn.registrations() + standIn.queuePairs(),
                    left -> left == 0);
            System.out.printf("Closing %d: %.2f ms each%n", count, (System.nanoTime() - startNs) / 1e6 / count);
        }
    }
}
