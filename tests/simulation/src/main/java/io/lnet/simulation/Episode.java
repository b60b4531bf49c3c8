package io.lnet.simulation;

import io.lnet.testkit.sim.Dice;
import java.util.concurrent.TimeUnit;

/** One disturbance of one node. Whatever it breaks, it also puts the end of on the agenda. */
final class Episode {
    private static final int LONGEST_HARMLESS_MS = 1000;
    private static final int LONGEST_HARMLESS_WITH_FEW_BUFFERS_MS = 100;
    private static final int LONGEST_HARMFUL_MS = 9000;

    final World world;
    final Site site;
    final Node node;
    final Dice dice;
    final long lengthNs;
    private final Disturbance kind;
    private boolean began;

    Episode(World world, Site site, Node node, Disturbance kind, Dice dice) {
        this.world = world;
        this.site = site;
        this.node = node;
        this.kind = kind;
        this.dice = dice;
        int harmlessMs = world.blueprint().shortOfBuffers ? LONGEST_HARMLESS_WITH_FEW_BUFFERS_MS : LONGEST_HARMLESS_MS;
        long longestNs = TimeUnit.MILLISECONDS.toNanos(isLossless() ? harmlessMs : LONGEST_HARMFUL_MS);
        lengthNs = dice.oneIn(2) ? dice.anyScale(longestNs / 100) : longestNs / 1000 * dice.between(1, 1000);
    }

    boolean isLossless() {
        return world.blueprint().lossless;
    }

    Rail anyRail() {
        return dice.pick(node.plan.rails);
    }

    /** Says what it does. One that found nothing to act on never does. */
    void begin(Object what) {
        began = true;
        world.journal().record(kind + " on " + node + " for " + lengthNs / 1000 + " us: " + what);
    }

    boolean began() {
        return began;
    }

    void atEnd(Runnable action) {
        world.agenda().after(lengthNs, () -> {
            world.journal().record("end of " + kind + " on " + node);
            action.run();
        });
    }

    /** Like {@link #atEnd}, unless that life of the node has ended by then. */
    void atEndIfRunning(Runnable action) {
        atEnd(() -> {
            if (node.isRunning()) {
                action.run();
            }
        });
    }

    /** Changes the plan back at the end, and has whichever life then runs apply it. */
    void reconfigureUntilEnd(Runnable undo) {
        node.reconfigure();
        atEnd(() -> {
            undo.run();
            Node current = site.node(node.plan);
            if (current.isRunning()) {
                current.reconfigure();
            }
        });
    }
}
