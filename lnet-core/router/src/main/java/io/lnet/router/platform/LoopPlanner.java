package io.lnet.router.platform;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Placement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides how many loops there are, and puts them on the NUMA nodes of the NIs that they serve. */
final class LoopPlanner {
    /** Small messages need processors whatever the links' speed. */
    private static final int LEAST_LOOPS = 8;

    private static final double MBPS_PER_TCP_LOOP = 25_000;
    private static final double MBPS_PER_RDMA_LOOP = 100_000;

    private final SortedMap<Integer, List<Integer>> cpusByNode;
    private final int processors;
    private final Map<NetId, Set<Integer>> nodesByNet = new HashMap<>();
    private final SortedMap<Integer, Double> loopsForLinks = new TreeMap<>();

    /**
     * @param cpusByNode the processors that this process may use, on each node that has any
     * @param processors how many of them its quota keeps busy
     */
    LoopPlanner(SortedMap<Integer, List<Integer>> cpusByNode, int processors) {
        this.cpusByNode = cpusByNode.size() > 1
                ? cpusByNode
                : new TreeMap<>(Map.of(Placement.Loop.ANYWHERE.numaNode(), List.<Integer>of()));
        this.processors = processors;
    }

    /** The device is null if the host lacks it so far. */
    void add(NiConfig ni, @Nullable HostInterface device) {
        Set<Integer> nodes = nodesOf(ni, device);
        nodesByNet.computeIfAbsent(ni.net(), net -> new TreeSet<>()).addAll(nodes);
        double loops = (device == null ? 0 : device.speedMbps())
                / (ni.net().type() == NetType.TCP ? MBPS_PER_TCP_LOOP : MBPS_PER_RDMA_LOOP);
        nodes.forEach(node -> loopsForLinks.merge(node, loops / nodes.size(), Double::sum));
    }

    /** With 0, the links and the processors decide how many loops there are. */
    Placement plan(int askedLoops) {
        if (loopsForLinks.isEmpty()) {
            cpusByNode.keySet().forEach(node -> loopsForLinks.put(node, 0.0));
        }
        int wanted = loopsForLinks.keySet().stream().mapToInt(this::wantedOn).sum();
        int count = askedLoops > 0 ? askedLoops : Math.min(wanted, Math.max(loopsForLinks.size(), processors / 2));
        List<Placement.Loop> loops = new ArrayList<>();
        while (loops.size() < count) {
            int node = Collections.min(
                    loopsForLinks.keySet(),
                    Comparator.comparingDouble(
                            each -> (double) indexesOn(loops, Set.of(each)).size() / wantedOn(each)));
            loops.add(new Placement.Loop(node, cpusOf(node)));
        }
        Map<NetId, List<Integer>> loopsByNet = new HashMap<>();
        nodesByNet.forEach((net, nodes) -> loopsByNet.put(net, indexesOn(loops, nodes)));
        loopsByNet.values().removeIf(own -> own.isEmpty() || own.size() == count);
        return new Placement(loops, loopsByNet);
    }

    /** Lustre shows an NI that is bound to no partition as being on all. */
    private Set<Integer> nodesOf(NiConfig ni, @Nullable HostInterface device) {
        Set<Integer> named = new TreeSet<>(ni.partitions());
        named.retainAll(cpusByNode.keySet());
        if (!named.isEmpty() && named.size() < cpusByNode.size()) {
            return named;
        }
        return device != null && cpusByNode.containsKey(device.numaNode())
                ? Set.of(device.numaNode())
                : cpusByNode.keySet();
    }

    /** At most half its processors: the kernel's network stack needs the rest. */
    private int wantedOn(int node) {
        int cpus = cpusOf(node).isEmpty() ? processors : cpusOf(node).size();
        int needed = Math.max(Math.ceilDiv(LEAST_LOOPS, loopsForLinks.size()), (int)
                Math.ceil(loopsForLinks.getOrDefault(node, 0.0)));
        return Math.max(1, Math.min(cpus / 2, needed));
    }

    private List<Integer> cpusOf(int node) {
        return cpusByNode.getOrDefault(node, List.of());
    }

    private static List<Integer> indexesOn(List<Placement.Loop> loops, Set<Integer> nodes) {
        return IntStream.range(0, loops.size())
                .filter(index -> nodes.contains(loops.get(index).numaNode()))
                .boxed()
                .toList();
    }
}
