package io.lnet.router.forward;

import io.lnet.api.io.PathSignals;
import io.lnet.api.lnd.Lane;
import io.lnet.router.queue.Waiter;
import io.lnet.router.table.Ni;
import io.lnet.router.table.NiCredits;
import io.lnet.router.table.PeerNi;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The messages for one next hop through one NI, and its part of that NI's credits. It may always have one send in progress,
 * with a credit or without, so it never waits for another next hop.
 */
final class SendLink extends Link {
    /** Few enough that little more is lost than the pool needs. */
    private static final int DROPS_AT_A_TIME = 32;

    boolean pathWatched;
    boolean hasOtherPath;
    long sampleDueNs;
    long lastUsedNs;

    /** When a message first had to wait for a connection, of those since one last crossed. */
    private long unconnectedSinceNs = PeerNi.NEVER;

    private @Nullable PathReadings readings;

    private final NiCredits credits;
    private volatile @Nullable WatchedPath path;
    private @Nullable ArrayDeque<Transit> awaitingCredit;
    private int inProgress;
    private int heldCredits;

    SendLink(RouterLoop loop, Links links, Ni ni) {
        super(loop, links, ni);
        credits = ni.share(loop.events().index()).credits();
    }

    /** Lets a message that has its peer credit begin, or returns false and grants that later. */
    boolean begin(Transit message) {
        if (message.precedence() == Waiter.Precedence.LOCK || (!hasWaiters() && mayBegin())) {
            markBegun(message);
            return true;
        }
        if (awaitingCredit == null) {
            awaitingCredit = new ArrayDeque<>();
        }
        awaitingCredit.addLast(message);
        credits.addWaiting(1);
        return false;
    }

    /** Whether a message would get its credits without waiting, and overtake none that waits. */
    boolean isClear() {
        return !ni.isFatal() && !isStalled() && neighbour.sendCredits().available() > 0 && !hasWaiters() && mayBegin();
    }

    /** Messages were written while it was clear, so they took their credits and gave them back in one go. */
    void crossedAtOnce() {
        unconnectedSinceNs = PeerNi.NEVER;
        showLife();
        neighbour.reachable(true);
        loop.health.sent(ni, neighbour, true);
        loop.pathWatch.used(this);
    }

    /** Ends a send that has its peer credit, whether or not it began. */
    void end(Transit message, boolean crossed) {
        if (crossed) {
            unconnectedSinceNs = PeerNi.NEVER;
        }
        leave(message, crossed);
        if (message.begun) {
            message.begun = false;
            inProgress--;
            releaseCredit(message);
        }
        releasePeerCredit(message);
    }

    void awaitsConnection(Transit message) {
        if (unconnectedSinceNs == PeerNi.NEVER || neighbour.wasHeardAfter(unconnectedSinceNs)) {
            unconnectedSinceNs = loop.events().nowNs();
        }
        releaseCredit(message);
    }

    /** A dial that failed says nothing once the neighbour has been heard from again. */
    long unconnectedNs(long nowNs) {
        boolean isOver =
                unconnectedSinceNs == PeerNi.NEVER || (latest == null && neighbour.wasHeardAfter(unconnectedSinceNs));
        return isOver ? 0 : nowNs - unconnectedSinceNs;
    }

    /** Has the LND fill in the path's signals. */
    void measure(Lane lane, PathSignals signals) {
        lane.addPathSignals(neighbour.nid(), signals.clear());
        readings().add(signals, loop.events().nowNs());
    }

    PathReadings readings() {
        if (readings == null) {
            readings = new PathReadings();
        }
        return readings;
    }

    /** Null until its path is first judged. Any loop may call. */
    @Nullable
    WatchedPath knownPath() {
        return path;
    }

    WatchedPath path() {
        WatchedPath known = path;
        if (known == null) {
            known = new WatchedPath(this);
            path = known;
        }
        return known;
    }

    /**
     * Has a path chosen anew for each message of which nothing has left. The rest may yet arrive, so they stay. If another NI
     * has a better path, they give it their peer credits.
     */
    void leaveBadPath() {
        boolean hasBetterPath = neighbour.health().value() > path().quality.health();
        rerouteQueued();
        Lane lane = lane();
        if (lane != null) {
            loop.outbound().recall(lane, neighbour);
        }
        for (Transit message = latest; message != null && hasBetterPath; message = message.earlierOnLink) {
            releasePeerCredit(message);
        }
    }

    /** Has a path chosen anew for the messages that wait for a peer credit. */
    void rerouteQueued() {
        ArrayDeque<Transit> queued = new ArrayDeque<>();
        takeOutQueued(Integer.MAX_VALUE, message -> true, queued::addFirst);
        queued.forEach(message -> loop.pass(message, message.home, Transit.Step.REROUTE));
    }

    @Override
    void check(long nowNs, long shortPatienceNs) {
        super.check(nowNs, shortPatienceNs);
        // Other next hops may have given credits back.
        beginWaiters();
    }

    @Override
    long progress(Lane lane) {
        return lane.sendProgress(neighbour.nid());
    }

    @Override
    void releaseCredit(Transit message) {
        if (message.hasNiCredit) {
            message.hasNiCredit = false;
            heldCredits--;
            credits.giveBack();
        }
        beginWaiters();
    }

    @Override
    boolean dropQueued(BufferPool pool) {
        return takeOutQueued(DROPS_AT_A_TIME, message -> message.pool == pool, loop.outbound()::dropUnsent) > 0;
    }

    @Override
    boolean waitsItsTurn() {
        return inProgress == 0 && links.anySendMoves();
    }

    boolean hasSendsInProgress() {
        return inProgress > 0;
    }

    /** Takes those that wait for a peer credit off the link, the latest first. Returns how many it took. */
    private int takeOutQueued(int most, Predicate<Transit> wanted, Consumer<Transit> then) {
        int taken = 0;
        Transit message = latest;
        while (message != null && taken < most) {
            Transit earlier = message.earlierOnLink;
            if (message.isQueued() && wanted.test(message)) {
                neighbour.sendCredits().withdraw(message);
                leave(message, false);
                then.accept(message);
                taken++;
            }
            message = earlier;
        }
        return taken;
    }

    private void releasePeerCredit(Transit message) {
        if (message.hasPeerCredit) {
            message.hasPeerCredit = false;
            neighbour.sendCredits().giveBack();
        }
    }

    private boolean hasWaiters() {
        return awaitingCredit != null && !awaitingCredit.isEmpty();
    }

    private boolean mayBegin() {
        return inProgress == 0 || isStalled() || credits.allowMoreThan(heldCredits);
    }

    void markBegun(Transit message) {
        message.begun = true;
        inProgress++;
        if (!isStalled() && credits.tryTake()) {
            message.hasNiCredit = true;
            heldCredits++;
        }
    }

    private void beginWaiters() {
        while (awaitingCredit != null && !awaitingCredit.isEmpty() && mayBegin()) {
            Transit message = awaitingCredit.removeFirst();
            credits.addWaiting(-1);
            markBegun(message);
            message.granted();
        }
    }
}
