package io.lnet.bench;

import java.util.ArrayList;
import java.util.List;

/**
 * One line of the table of stalls.
 *
 * @param net that of the dead nodes, or of the link between two routers
 * @param nodes how many are dead or out of reach
 */
record StallCase(Trouble trouble, String net, int nodes, int loops) {
    static final List<String> NETS = List.of("tcp", "o2ib");

    /** Cases that can share their routers follow each other. */
    static List<StallCase> all(List<Integer> nodeCounts) {
        List<StallCase> cases = new ArrayList<>();
        for (int loops : List.of(1, 8)) {
            for (Trouble trouble : Trouble.values()) {
                for (String net : NETS) {
                    nodeCounts.forEach(nodes -> cases.add(new StallCase(trouble, net, nodes, loops)));
                }
            }
        }
        return cases;
    }

    boolean sharesRoutersWith(StallCase other) {
        return trouble.setting == other.trouble.setting && loops == other.loops;
    }
}
