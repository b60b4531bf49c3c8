package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Sets routers with 1,000 and 10,000 connected peers against one with 100. */
final class PeersBench {
    private static final List<Integer> SIZES = List.of(100, 1000, 10_000);
    private static final int BYTES = 256;
    private static final int IN_FLIGHT = 64;
    private static final String COST = "CPU us/message";

    private final BenchOptions options;
    private final List<Site> sites = new ArrayList<>();

    /** A router with its peers, of which either all send in turn or only as many as the smallest site has. */
    private record Site(int size, Jvm jvm, CrowdFlow all, CrowdFlow few, double heapPerPeer) {
        String name(String which) {
            return String.format(Locale.ROOT, "%,d peers%s", size, which);
        }
    }

    private PeersBench(BenchOptions options) {
        this.options = options;
    }

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        Crowd.requireDescriptors(SIZES.stream().mapToInt(Integer::intValue).sum());
        PeersBench bench = new PeersBench(options);
        for (int size : SIZES) {
            bench.sites.add(bench.start(testbed, size));
        }
        List<Figure> figures = new ArrayList<>(bench.costs(Site::all, ", all sending"));
        figures.add(figures.removeLast().atMost(1.5, "CPU per message, 10,000 peers / 100"));
        figures.addAll(bench.costs(Site::few, ", 100 sending"));
        Figure least = bench.heap(bench.sites.getFirst());
        bench.sites.stream()
                .skip(1)
                .forEach(site -> figures.add(bench.heap(site).against(least)));
        figures.add(o2ibHeap(testbed, options));
        return figures;
    }

    /** These are whole nodes, so there are few. */
    private static Figure o2ibHeap(Testbed testbed, BenchOptions options) throws IOException {
        Tuning tuning = Tuning.withFreePorts(testbed, NiTunables.DEFAULT.peerCredits());
        RouterProcess router = new RouterProcess(testbed, tuning, "tcp", "o2ib");
        Jvm jvm = new Jvm(testbed, router.child());
        Node client = router.addNode("tcp");
        Workload few = Workload.of(Operation.PUT, BYTES).withCount(8);
        client.send(router.addNode("o2ib"), few);
        long before = jvm.liveHeapBytes();
        int count = options.brief() ? 20 : SIZES.getFirst();
        for (int i = 0; i < count; i++) {
            client.send(router.addNode("o2ib"), few);
        }
        return Figure.of(
                count + " o2ib peers on iWARP", "heap bytes/peer", (double) (jvm.liveHeapBytes() - before) / count);
    }

    private Site start(Testbed testbed, int size) throws IOException {
        Tuning tuning = Tuning.withFreePorts(testbed, IN_FLIGHT);
        RouterProcess router = new RouterProcess(testbed, tuning, "tcp", "tcp1");
        Jvm jvm = new Jvm(testbed, router.child());
        Crowd crowd = testbed.start(() -> new Crowd(tuning.acceptPort()));
        Nid server = crowd.join(router.nids().getLast()).nid();
        // What the first messages make once and for all is not the peers' memory.
        new CrowdFlow(crowd, crowd.join(router.nids().getFirst(), 1, 1), server, BYTES)
                .run(IN_FLIGHT, options.sampleTime());
        long before = jvm.liveHeapBytes();
        List<CrowdPeer> peers = crowd.join(router.nids().getFirst(), size, 1);
        CrowdFlow all = new CrowdFlow(crowd, peers, server, BYTES);
        all.run(IN_FLIGHT, options.warmUpTime());
        double heapPerPeer = (double) (jvm.liveHeapBytes() - before) / size;
        return new Site(
                size, jvm, all, new CrowdFlow(crowd, peers.subList(0, SIZES.getFirst()), server, BYTES), heapPerPeer);
    }

    private List<Figure> costs(Function<Site, CrowdFlow> flow, String which) throws IOException {
        List<List<Double>> costs = Rounds.interleave(
                options.rounds(),
                sites.stream()
                        .<Testbed.Starter<Double>>map(site -> () -> cost(site.jvm(), flow.apply(site)))
                        .toList());
        Figure least = Figure.of(sites.getFirst().name(""), COST, costs.getFirst());
        return IntStream.range(1, sites.size())
                .mapToObj(i ->
                        Figure.of(sites.get(i).name(which), COST, costs.get(i)).against(least))
                .toList();
    }

    private double cost(Jvm router, CrowdFlow flow) throws IOException {
        long beforeNs = router.cpuNs();
        long messages = flow.run(IN_FLIGHT, options.sampleTime().dividedBy(2));
        return (router.cpuNs() - beforeNs) / 1e3 / messages;
    }

    private Figure heap(Site site) {
        return Figure.of(site.name(""), "heap bytes/peer", site.heapPerPeer());
    }
}
