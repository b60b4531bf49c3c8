package io.lnet.simulation;

import io.lnet.api.NetType;
import io.lnet.testkit.invariants.Ledger;
import io.lnet.testkit.sim.Dice;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Rails turn mute, lossy or lose their carrier, for a moment or beyond every timeout, while two nodes keep sending. */
record BadPaths(World world, Site site, Dice dice) {
    private static final int[] LENGTHS_MS = {300, 2000, 9000, 20_000, 70_000};

    /** Far above a ping or a push, so that the drop of one cannot stand in for a message. */
    private static final int[] PAYLOAD_BYTES = {900, 3000, 6000};

    private static final int LATEST_FAULT_MS = 600;

    private enum Fault {
        MUTE,
        LOSSY,
        NO_CARRIER
    }

    /** An adapter completes a send only once it is acknowledged, and its stand-in does not wait for that. */
    static boolean suits(Blueprint blueprint) {
        return !blueprint.infiniBand
                || blueprint.zones.stream().flatMap(List::stream).allMatch(net -> net.type() == NetType.TCP);
    }

    void plan() {
        List<NodePlan> nodes = world.blueprint().nodes;
        List<NodePlan> ends = nodes.stream().filter(node -> !node.isRouter).toList();
        planFlow(ends.getFirst(), ends.getLast());
        planFlow(ends.getLast(), ends.getFirst());
        for (int i = dice.between(1, 2); i > 0; i--) {
            Node node = site.node(dice.pick(nodes));
            Rail rail = dice.pick(node.plan.rails);
            Fault fault = dice.pick(List.of(Fault.values()));
            after(dice.between(0, LATEST_FAULT_MS), () -> begin(fault, node, rail));
        }
    }

    private void planFlow(NodePlan from, NodePlan to) {
        int gapMs = dice.among(10, 30, 300);
        for (int i = dice.between(10, 80); i > 0; i--) {
            after(
                    i * gapMs,
                    () -> site.node(from)
                            .party
                            .send(Ledger.Kind.PUT_WITHOUT_ACK, dice.pick(to.nids()), dice.among(PAYLOAD_BYTES)));
        }
    }

    private void begin(Fault fault, Node node, Rail rail) {
        int lengthMs = dice.among(LENGTHS_MS);
        world.journal().record(rail.nid + " of " + node + " is " + fault + " for " + lengthMs + " ms");
        switch (fault) {
            case MUTE -> world.network().blackHole(rail.address());
            case LOSSY -> world.network().lose(rail.address(), dice.between(1, 50));
            case NO_CARRIER -> node.setLink(rail, false);
        }
        after(lengthMs, () -> {
            site.mend(rail);
            node.setLink(rail, true);
        });
    }

    private void after(int delayMs, Runnable action) {
        world.agenda().after(TimeUnit.MILLISECONDS.toNanos(delayMs), action);
    }
}
