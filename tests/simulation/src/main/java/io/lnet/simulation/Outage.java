package io.lnet.simulation;

import io.lnet.api.Nid;
import io.lnet.testkit.invariants.Invariant;
import io.lnet.testkit.invariants.Ledger;
import io.lnet.testkit.sim.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Some end nodes fail while two others exchange messages with them and with each other. Nothing is wrong on the path between
 * those two, so each of their messages must arrive within the bound.
 */
final class Outage {
    private static final long BOUND_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long LENGTH_NS = TimeUnit.MILLISECONDS.toNanos(2500);
    private static final long LATEST_FAILURE_NS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final int[] PROBES_AT_MS = {0, 3, 300, 1200};
    private static final int[] LENGTHS = {0, 200, 3000, 6000, 6000};

    private enum Failure {
        POWER_CUT,
        KILL,
        FREEZE,
        BLACK_HOLE
    }

    private final World world;
    private final Site site;
    private final Dice dice;
    private final NodePlan one;
    private final NodePlan other;
    private final List<NodePlan> victims = new ArrayList<>();

    /** Adds the nodes that will fail to the blueprint, so it comes before the boot. */
    Outage(World world, Site site, Dice dice) {
        this.world = world;
        this.site = site;
        this.dice = dice;
        Blueprint blueprint = world.blueprint();
        List<NodePlan> ends =
                blueprint.nodes.stream().filter(node -> !node.isRouter).toList();
        one = ends.getFirst();
        other = ends.getLast();
        for (int i = blueprint.large ? dice.between(3, 12) : dice.among(1, 1, 2); i > 0; i--) {
            victims.add(blueprint.addEndNode(dice.oneIn(2) ? one.zone : other.zone));
        }
    }

    void plan() {
        for (NodePlan victim : victims) {
            NodePlan partner = victim.zone == one.zone ? other : one;
            planBurst(partner, victim, dice.between(1, 30));
            if (dice.oneIn(3)) {
                planBurst(victim, partner, dice.between(1, 10));
            }
            Failure failure = dice.pick(List.of(Failure.values()));
            world.agenda().after(dice.anyScale(LATEST_FAILURE_NS), () -> fail(site.node(victim), failure));
        }
        for (int atMs : PROBES_AT_MS) {
            world.agenda().after(TimeUnit.MILLISECONDS.toNanos(atMs), this::probe);
        }
    }

    private void planBurst(NodePlan from, NodePlan to, int count) {
        int length = dice.among(LENGTHS);
        world.agenda().after(dice.anyScale(LATEST_FAILURE_NS), () -> {
            for (int i = 0; i < count && site.node(from).isRunning(); i++) {
                send(Ledger.Kind.PUT_WITHOUT_ACK, from, to, length);
            }
        });
    }

    private void probe() {
        int first = world.ledger().sent();
        send(Ledger.Kind.PUT, one, other, dice.among(LENGTHS));
        send(Ledger.Kind.PUT, other, one, dice.among(LENGTHS));
        int end = world.ledger().sent();
        world.agenda()
                .after(
                        BOUND_NS,
                        () -> world.ledger()
                                .imperfect(first, end)
                                .ifPresent(what ->
                                        world.journal().violated(Invariant.PROGRESS, "after the bound, " + what)));
    }

    private void send(Ledger.Kind kind, NodePlan from, NodePlan to, int length) {
        Nid target = dice.pick(to.nids());
        site.node(from).party.send(kind, target, length);
    }

    private void fail(Node node, Failure failure) {
        world.journal().record(failure + " of " + node);
        if (failure == Failure.POWER_CUT || failure == Failure.BLACK_HOLE) {
            node.plan.rails.forEach(rail -> world.network().blackHole(rail.address()));
        }
        switch (failure) {
            case POWER_CUT, KILL -> node.crash(failure == Failure.KILL);
            case FREEZE -> node.host.freeze(true);
            case BLACK_HOLE -> {}
        }
        world.agenda().after(LENGTH_NS, () -> {
            node.plan.rails.forEach(site::mend);
            node.host.freeze(false);
            if (!node.isRunning()) {
                site.boot(node.plan, dice);
            }
        });
    }
}
