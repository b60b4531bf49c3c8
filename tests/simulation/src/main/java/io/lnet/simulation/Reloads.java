package io.lnet.simulation;

import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import io.lnet.testkit.faults.LndBugs;
import io.lnet.testkit.invariants.WatchedLnd;
import io.lnet.testkit.sim.PlannedBug;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** The ways in which one LND follows another. Nothing happens to one that is being replaced already. */
record Reloads(Episode episode) {
    private static final int MOST_STEPS_OF_A_TAKEOVER = 8;

    void replace() {
        withSuccessor((old, successor) -> {
            Node node = episode.node;
            node.router.bind(successor);
            if (episode.dice.oneIn(2)) {
                retire(old, successor);
            } else {
                replace(old, successor, false);
            }
        });
    }

    void failToReplace() {
        withSuccessor((old, successor) -> {
            episode.world.log().expect("an injected failure");
            successor.failTakeoverAfter(episode.dice.between(0, MOST_STEPS_OF_A_TAKEOVER));
            episode.node.router.bind(successor);
            replace(old, successor, true);
        });
    }

    /** Where messages may be lost, the gap may outlast the grace period. */
    void leaveAGap() {
        withSuccessor((old, successor) -> {
            Node node = episode.node;
            node.follow("an unbind", node.router.unbind(old));
            episode.atEndIfRunning(() -> {
                node.router.bind(successor);
                node.lnds.put(successor.netType(), successor);
            });
        });
    }

    /** It throws at one site, now and then, and stays in place afterwards. */
    void installThrowingLnd() {
        LndBugs bugs = new LndBugs();
        String site = episode.dice.pick(LndBugs.sites());
        int odds = episode.dice.among(1, 3, 20);
        withSuccessor(bugs::infest, (old, successor) -> {
            episode.world.log().expect(PlannedBug.TEXT);
            episode.world.journal().record("it throws " + site + ", one time in " + odds);
            bugs.throwWhere(reached -> reached.equals(site) && episode.dice.oneIn(odds));
            episode.node.router.bind(successor);
            replace(old, successor, true);
            episode.atEnd(() -> bugs.throwWhere(reached -> false));
        });
    }

    private void replace(WatchedLnd old, WatchedLnd successor, boolean mayFail) {
        Node node = episode.node;
        node.follow("a reload", node.router.lnds().replace(successor), failure -> {
            if (!node.isRunning()) {
                return;
            }
            successor.failTakeoverAfter(-1);
            if (failure == null) {
                retire(old, successor);
            } else if (mayFail && failure instanceof HandoverException) {
                retire(successor, old);
            } else {
                node.unexpected("a reload", failure);
            }
        });
    }

    private void retire(WatchedLnd leaving, WatchedLnd staying) {
        Node node = episode.node;
        node.follow("an unbind", node.router.unbind(leaving));
        node.lnds.put(staying.netType(), staying);
    }

    private void withSuccessor(BiConsumer<WatchedLnd, WatchedLnd> reload) {
        withSuccessor(UnaryOperator.identity(), reload);
    }

    private void withSuccessor(UnaryOperator<Lnd> spoil, BiConsumer<WatchedLnd, WatchedLnd> reload) {
        NetType type = episode.dice.pick(episode.node.plan.netTypes());
        WatchedLnd old = episode.node.lnds.remove(type);
        if (old != null) {
            episode.begin(type);
            reload.accept(old, episode.node.newLnd(type, spoil));
        }
    }
}
