package io.lnet.simulation;

import io.lnet.internal.host.RouterMemory;
import io.lnet.testkit.invariants.Invariant;
import io.lnet.testkit.invariants.Journal;
import io.lnet.testkit.invariants.Ledger;
import io.lnet.testkit.invariants.Violation;
import io.lnet.testkit.sim.Agenda;
import io.lnet.testkit.sim.Dice;
import io.lnet.testkit.sim.RecycledMemory;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run on a seed's network: trouble, then recovery, then a stop, with the invariants checked on the way. The trouble of a
 * seed's first run is a storm of traffic and disturbances, and that of its second an {@link Outage}. Some have a third, with
 * {@link BadPaths}.
 */
final class Simulation {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(4);

    /** An iWARP refusal that nobody reads is given up after 10 s. */
    private static final Duration LAST_WORDS = Duration.ofSeconds(11);

    private static final int SEEDS_PER_BAD_PATHS = 4;
    private static final long NEAR_A_BURST_NS = 3_000_000;
    private static final List<Disturbance> ALL = List.of(Disturbance.values());
    private static final List<Disturbance> HARMLESS =
            ALL.stream().filter(kind -> kind.harmless).toList();

    private final Dice dice;
    private final SimulatedNetwork network;
    private final Blueprint blueprint;
    private final Journal journal;
    private final RouterMemory payloadMemory;
    private final Ledger ledger;
    private final World world;
    private final Site site;
    private final Traffic traffic;
    private final Audit audit;
    private final Set<Disturbance> happened = EnumSet.noneOf(Disturbance.class);

    private Simulation(long seed, RecycledMemory memory, @Nullable PrintStream trace) {
        dice = new Dice(seed);
        network = new SimulatedNetwork(seed, memory);
        blueprint = new Blueprint(dice.split());
        journal = new Journal(network, trace);
        payloadMemory = new RouterMemory(Runnable::run, memory);
        ledger = new Ledger(seed, journal, payloadMemory);
        world = new World(network, blueprint, new Agenda(network, dice.split()), journal, ledger, Log.into(journal));
        site = new Site(world);
        traffic = new Traffic(world, site, dice.split());
        audit = new Audit(world);
    }

    /** With a stream, every event and log line is printed. */
    static Outcome run(long seed, RecycledMemory memory, @Nullable PrintStream trace) {
        Simulation first = new Simulation(seed, memory, trace);
        Outcome outcome = first.run(Simulation::storm);
        if (outcome.violation() == null) {
            outcome = outcome.plus(new Simulation(seed, memory, trace).run(Simulation::outage));
        }
        if (outcome.violation() == null && seed % SEEDS_PER_BAD_PATHS == 0 && BadPaths.suits(first.blueprint)) {
            outcome = outcome.plus(new Simulation(seed, memory, trace).run(Simulation::badPaths));
        }
        return outcome;
    }

    private Outcome run(Consumer<Simulation> trouble) {
        Violation violation = null;
        try {
            trouble.accept(this);
            stop();
        } catch (Violation found) {
            violation = found;
        } catch (AssertionError | RuntimeException failure) {
            violation = new Violation(Invariant.NO_ERROR, String.valueOf(failure.getMessage()), failure);
        }
        journal.record("the end");
        network.close();
        payloadMemory.freeAll();
        return new Outcome(journal.traceHash(), ledger.sent(), ledger.failed(), happened, violation);
    }

    private void storm() {
        boot();
        planStorm();
        settle();
        recover();
    }

    private void outage() {
        journal.record("the network starts anew, for an outage");
        Outage outage = new Outage(world, site, dice.split());
        boot();
        eventually(Invariant.RECOVERS, () -> anyNode(audit::sickness));
        outage.plan();
        settle();
        eventually(Invariant.CONSERVED, () -> anyNode(audit::held));
    }

    private void badPaths() {
        journal.record("the network starts anew, for bad paths");
        boot();
        eventually(Invariant.RECOVERS, () -> anyNode(audit::sickness));
        new BadPaths(world, site, dice.split()).plan();
        settle();
        eventually(Invariant.ACCOUNTED, () -> audit.uncounted(site.nodes()));
        eventually(Invariant.CONSERVED, () -> anyNode(audit::held));
        require(Invariant.ACCOUNTED, ledger.doubled());
    }

    private void boot() {
        journal.print(() -> (blueprint.lossless ? "nothing may be lost" : "faults may lose messages") + "; RDMA is "
                + (blueprint.infiniBand ? "InfiniBand" : "iWARP"));
        network.socketBufferBytes(
                blueprint.large ? dice.among(65_536, 262_144) : dice.among(1024, 16_384, 262_144, 262_144));
        network.shortTransfers(dice.oneIn(2));
        for (NodePlan plan : blueprint.nodes) {
            journal.print(() -> plan + " has " + plan.loops + " loops, " + plan.nids() + ", "
                    + new TreeMap<>(plan.settings.global().given()));
            plan.rails.forEach(site::mend);
            site.boot(plan, dice.split());
        }
        network.runUntilIdle();
    }

    /** A few kinds of disturbance recur in each run, so that they meet each other. Most start close to a burst. */
    private void planStorm() {
        List<Disturbance> kinds = Stream.generate(() -> dice.pick(blueprint.lossless ? HARMLESS : ALL))
                .limit(dice.between(2, 8))
                .toList();
        blueprint.shortOfBuffers |= kinds.contains(Disturbance.SCARCE_BUFFERS);
        long horizonNs = TimeUnit.SECONDS.toNanos(blueprint.lossless ? 2 : blueprint.large ? 30 : 6);
        List<Long> burstsNs = new ArrayList<>();
        long burstNs = dice.oneIn(2) ? 0 : NEAR_A_BURST_NS;
        for (int bursts = dice.between(2, blueprint.large ? 10 : 5); bursts > 0; bursts--) {
            traffic.planBurst(burstNs);
            burstsNs.add(burstNs);
            for (int i = dice.between(0, blueprint.large ? 8 : 5); i > 0; i--) {
                long offsetNs = dice.anyScale(dice.oneIn(4) ? horizonNs : NEAR_A_BURST_NS);
                planEpisode(Math.max(0, dice.oneIn(3) ? burstNs - offsetNs : burstNs + offsetNs), dice.pick(kinds));
            }
            burstNs = horizonNs / 1000 * dice.between(0, 1000) + (dice.oneIn(4) ? 0 : dice.between(0, 1_000_000));
        }
        if (dice.oneIn(8)) {
            traffic.planBulk(dice.pick(burstsNs));
        }
    }

    private void planEpisode(long atNs, Disturbance kind) {
        NodePlan one = dice.pick(blueprint.nodes);
        NodePlan plan = one.isRouter ? one : dice.pick(blueprint.nodes);
        Dice own = dice.split();
        world.agenda().after(atNs, () -> {
            if (site.node(plan).isRunning()) {
                Episode episode = new Episode(world, site, site.node(plan), kind, own);
                kind.start(episode);
                if (episode.began()) {
                    happened.add(kind);
                }
            }
        });
    }

    /** Runs the agenda to its end, and then until all that was begun has ended. */
    private void settle() {
        runAgenda();
        eventually(Invariant.FINISHES_ONCE, () -> {
            runAgenda();
            return ledger.unfinished()
                    .or(() -> anyNode(node ->
                            node.pending.stream().findFirst().map(what -> node + ": " + what + " has not ended")));
        });
    }

    private void runAgenda() {
        while (!world.agenda().isEmpty()) {
            world.agenda().runNext();
            journal.check();
        }
    }

    private void recover() {
        journal.record("faults have stopped");
        if (blueprint.lossless) {
            traffic.probe();
            settle();
        } else {
            // A connection that died unnoticed costs the first messages that try it, so one clean round is asked for.
            eventually(Invariant.RECOVERS, () -> anyNode(audit::sickness).or(this::probe));
        }
        eventually(Invariant.CONSERVED, () -> anyNode(audit::held));
        if (blueprint.lossless) {
            eventually(Invariant.LOSSLESS, () -> ledger.imperfectSince(0));
            require(Invariant.LOSSLESS, anyNode(node -> audit.harm(node).or(() -> audit.sickness(node))));
        }
        site.nodes().forEach(audit::checkWireCredits);
    }

    private Optional<String> probe() {
        int first = ledger.sent();
        traffic.probe();
        settle();
        return ledger.imperfectSince(first);
    }

    private void stop() {
        journal.record("every node stops");
        site.nodes().forEach(node -> site.stop(node, () -> {}));
        settle();
        network.advance(LAST_WORDS);
        ledger.checkForStrayWrites();
        site.stopped().forEach(node -> require(Invariant.CONSERVED, audit.remains(node)));
    }

    /** Lets time pass, in ever longer pauses, until nothing is amiss. */
    private void eventually(Invariant invariant, Supplier<Optional<String>> amiss) {
        long deadlineNs = network.nowNs() + PATIENCE.toNanos();
        Duration pause = FIRST_PAUSE;
        Optional<String> found = amiss.get();
        while (found.isPresent() && network.nowNs() < deadlineNs) {
            journal.check();
            journal.print(found::get);
            network.advance(pause);
            pause = Collections.min(List.of(pause.multipliedBy(8), LONGEST_PAUSE));
            found = amiss.get();
        }
        require(invariant, found.map(what -> "after " + PATIENCE.toMinutes() + " minutes, " + what));
    }

    private void require(Invariant invariant, Optional<String> amiss) {
        amiss.ifPresent(what -> journal.violated(invariant, what));
        journal.check();
    }

    private Optional<String> anyNode(Function<Node, Optional<String>> amiss) {
        for (Node node : site.nodes()) {
            Optional<String> found = amiss.apply(node);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }
}
