package io.lnet.api.io;

import io.lnet.api.NetId;
import java.util.List;
import java.util.Map;

/**
 * Where a node's loops run, and which of them serve each net. It is fixed at the start.
 *
 * @param loopsByNet the indexes of the loops that own a net's peers. All loops share any other net's
 */
public record Placement(List<Loop> loops, Map<NetId, List<Integer>> loopsByNet) {
    public static final Placement NONE = new Placement(List.of(), Map.of());

    /** One loop's NUMA node and processors. */
    public record Loop(int numaNode, List<Integer> cpus) {
        public static final Loop ANYWHERE = new Loop(-1, List.of());

        public Loop {
            cpus = List.copyOf(cpus);
        }
    }

    public Placement {
        loops = List.copyOf(loops);
        loopsByNet = Map.copyOf(loopsByNet);
    }

    /** The control loop may run anywhere. */
    public Loop ofLoop(int index) {
        return index >= 0 && index < loops.size() ? loops.get(index) : Loop.ANYWHERE;
    }
}
