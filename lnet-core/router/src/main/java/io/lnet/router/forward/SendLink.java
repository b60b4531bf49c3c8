package io.lnet.router.forward;

import io.lnet.api.lnd.Lane;
import io.lnet.router.queue.Waiter;
import io.lnet.router.table.Ni;
import io.lnet.router.table.NiCredits;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The messages for one next hop through one NI, and its part of that NI's credits. It may always have one send in progress,
 * with a credit or without, so it never waits for another next hop.
 */
final class SendLink extends Link {
    /** Few enough that little more is lost than the pool needs. */
    private static final int DROPS_AT_A_TIME = 32;

    private final NiCredits credits;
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

    /** Ends a send that has its peer credit, whether or not it began. */
    void end(Transit message, boolean crossed) {
        leave(message, crossed);
        if (message.begun) {
            message.begun = false;
            inProgress--;
            releaseCredit(message);
        }
        neighbour.sendCredits().giveBack();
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
        int dropped = 0;
        Transit message = latest;
        while (message != null && dropped < DROPS_AT_A_TIME) {
            Transit earlier = message.earlierOnLink;
            if (message.pool == pool && message.isQueued()) {
                neighbour.sendCredits().withdraw(message);
                leave(message, false);
                loop.outbound().dropUnsent(message);
                dropped++;
            }
            message = earlier;
        }
        return dropped > 0;
    }

    @Override
    boolean waitsItsTurn() {
        return inProgress == 0 && links.anySendMoves();
    }

    boolean hasSendsInProgress() {
        return inProgress > 0;
    }

    private boolean hasWaiters() {
        return awaitingCredit != null && !awaitingCredit.isEmpty();
    }

    private boolean mayBegin() {
        return inProgress == 0 || isStalled() || credits.allowMoreThan(heldCredits);
    }

    private void markBegun(Transit message) {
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
