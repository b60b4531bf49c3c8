package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts what the router's threads take from the heap, and its collections, in a minute of steady forwarding. */
final class AllocationBench {
    private static final int WINDOWS = 6;
    private static final String LOOP = "lnet-loop-";

    /** Every pool and both of o2ib's ways to send, with enough small messages to show a byte in each. */
    private static final Workload LOAD = Workload.of(Operation.MIXED, 0, 256, 256, 256, 256, 4096, 4096, 65_536)
            .withConcurrency(16)
            .unchecked();

    private static final Workload BULK =
            Workload.of(Operation.MIXED, Header.MTU).unchecked();

    private AllocationBench() {}

    private record Reading(Map<String, Long> bytesByThread, long messages, long timeNs) {
        /** A thread that has ended since is left out. */
        Reading since(Reading earlier) {
            Map<String, Long> more = new HashMap<>(bytesByThread);
            more.replaceAll((thread, bytes) -> Math.max(0, bytes - earlier.bytesByThread.getOrDefault(thread, 0L)));
            return new Reading(more, messages - earlier.messages, timeNs - earlier.timeNs);
        }

        double bytes(boolean ofLoops) {
            return bytesByThread.entrySet().stream()
                    .filter(thread -> thread.getKey().startsWith(LOOP) == ofLoops)
                    .mapToDouble(Map.Entry::getValue)
                    .sum();
        }
    }

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        RouterProcess router = new RouterProcess(testbed, Tuning.withFreePorts(testbed, 16), "tcp", "o2ib");
        Jvm jvm = new Jvm(testbed, router.child());
        List<SteadyLoad> loads = new ArrayList<>();
        for (Workload workload : List.of(LOAD, BULK)) {
            loads.add(new SteadyLoad(
                    List.of(new SteadyLoad.Pair(router.addNode("tcp"), router.addNode("o2ib"))), workload));
        }
        Duration window = options.sampleTime().multipliedBy(10);
        Waits.pause(options.warmUpTime().multipliedBy(2));
        Path log = jvm.logCollections();
        List<Reading> windows = new ArrayList<>();
        Reading last = read(jvm, loads);
        for (int i = 0; i < WINDOWS; i++) {
            Waits.pause(window);
            Reading now = read(jvm, loads);
            windows.add(now.since(last));
            last = now;
        }
        long collections = Jvm.collections(log);
        loads.forEach(SteadyLoad::stop);
        return List.of(
                Figure.of("forwarded", "messages/s", windows, each -> each.messages() * 1e9 / each.timeNs()),
                Figure.of("the loops allocate", "bytes/message", windows, each -> each.bytes(true) / each.messages()),
                Figure.of(
                        "all other threads allocate", "kB/s", windows, each -> each.bytes(false) * 1e6 / each.timeNs()),
                Figure.of(
                        "collections", "in " + window.multipliedBy(WINDOWS).toSeconds() + " s", (double) collections));
    }

    private static Reading read(Jvm jvm, List<SteadyLoad> loads) throws IOException {
        Map<String, Long> bytes = jvm.allocatedBytesByThread();
        if (!bytes.containsKey(LOOP + 0)) {
            throw new Failure("the router has no thread named " + LOOP + 0);
        }
        return new Reading(bytes, loads.stream().mapToLong(SteadyLoad::messages).sum(), System.nanoTime());
    }
}
