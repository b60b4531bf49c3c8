package io.lnet.bench;

import io.lnet.api.config.NiTunables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Sets an idle router, alone and with silent peers, against the same Karaf with none of the router's features. */
final class IdleBench {
    private static final int PEERS = 5000;
    private static final int CONNECTIONS = 3;
    private static final int WINDOWS = 3;
    private static final String CPU = "% of a core";
    private static final String MEMORY = "resident MB";

    private IdleBench() {}

    private record Watched(String name, Jvm jvm, List<Double> cpu, List<Double> memory) {
        Watched(String name, Jvm jvm) {
            this(name, jvm, new ArrayList<>(), new ArrayList<>());
        }

        Figure cpuFigure() {
            return Figure.of(name, CPU, cpu);
        }

        Figure memoryFigure() {
            return Figure.of(name, MEMORY, memory);
        }
    }

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        Crowd.requireDescriptors(PEERS * CONNECTIONS);
        Tuning tuning = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        Watched bare = new Watched("bare Karaf", new Jvm(testbed, RouterProcess.bareKaraf(testbed, tuning)));
        Watched alone =
                new Watched("router", new Jvm(testbed, new RouterProcess(testbed, tuning, "tcp", "o2ib").child()));
        RouterProcess router = new RouterProcess(testbed, tuning, "tcp", "o2ib");
        Watched crowded = new Watched("with 5,000 peers of 3 connections", new Jvm(testbed, router.child()));
        long heapBefore = crowded.jvm().liveHeapBytes();
        Crowd crowd = testbed.start(() -> new Crowd(tuning.acceptPort()));
        crowd.join(router.nids().getFirst(), PEERS, CONNECTIONS);
        crowd.runFor(options.warmUpTime());
        double heapPerPeer = (double) (crowded.jvm().liveHeapBytes() - heapBefore) / PEERS;
        // In a full run the windows add up to the 30 s in which each peer is sent one keepalive.
        for (int i = 0; i < WINDOWS; i++) {
            watch(List.of(bare, alone, crowded), crowd, options.sampleTime().multipliedBy(10));
        }
        List<Double> above = IntStream.range(0, WINDOWS)
                .mapToObj(i -> alone.memory().get(i) - bare.memory().get(i))
                .toList();
        return List.of(
                alone.cpuFigure().against(bare.cpuFigure()),
                alone.memoryFigure().against(bare.memoryFigure()),
                Figure.of("router, above bare Karaf", MEMORY, above),
                crowded.cpuFigure().against(alone.cpuFigure()),
                crowded.memoryFigure().against(alone.memoryFigure()),
                Figure.of(crowded.name(), "heap bytes/peer", heapPerPeer));
    }

    private static void watch(List<Watched> all, Crowd crowd, Duration window) throws IOException {
        long[] beforeNs = new long[all.size()];
        for (int i = 0; i < all.size(); i++) {
            beforeNs[i] = all.get(i).jvm().cpuNs();
        }
        long startNs = System.nanoTime();
        crowd.runFor(window);
        for (int i = 0; i < all.size(); i++) {
            Watched each = all.get(i);
            each.cpu().add(100.0 * (each.jvm().cpuNs() - beforeNs[i]) / (System.nanoTime() - startNs));
            each.memory().add(each.jvm().residentBytes() / 1e6);
        }
    }
}
