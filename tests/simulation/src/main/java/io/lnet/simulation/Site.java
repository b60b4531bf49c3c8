package io.lnet.simulation;

import io.lnet.testkit.sim.Dice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The nodes of one run, through their restarts. */
final class Site {
    /** The latest life of each node. */
    private final Map<NodePlan, Node> nodes = new LinkedHashMap<>();

    private final List<Node> stopped = new ArrayList<>();
    private final World world;

    Site(World world) {
        this.world = world;
    }

    void boot(NodePlan plan, Dice dice) {
        nodes.put(plan, new Node(world, plan, dice));
    }

    /** The process ends as soon as the router has closed. */
    void stop(Node node, Runnable whenStopped) {
        node.stop(() -> {
            stopped.add(node);
            whenStopped.run();
        });
    }

    Node node(NodePlan plan) {
        return Objects.requireNonNull(nodes.get(plan));
    }

    List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    /** The lives that have ended in order. */
    List<Node> stopped() {
        return stopped;
    }

    /** Ends the faults of a link that the network itself applies. */
    void mend(Rail rail) {
        world.network().restore(rail.address());
        world.network().delay(rail.address(), rail.latency);
    }
}
