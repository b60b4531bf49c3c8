package io.lnet.router.forward;

import io.lnet.api.NidView;
import io.lnet.internal.collections.LongMap;
import io.lnet.router.queue.RankedHeap;
import io.lnet.router.table.Tables;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The destinations that hold or await buffers of one pool. Of those that wait, the one that holds least goes first. */
final class DestinationShares {
    private final Tables tables;
    private final LongMap<DestinationShare> inUse = new LongMap<>();
    private final ArrayDeque<DestinationShare> spare = new ArrayDeque<>();
    private final RankedHeap<DestinationShare> withWaiters = new RankedHeap<>();
    private int waiting;

    DestinationShares(Tables tables) {
        this.tables = tables;
    }

    /** How many messages wait. */
    int waiting() {
        return waiting;
    }

    /** Some message must be waiting. */
    DestinationShare first() {
        return withWaiters.first();
    }

    /** Copies those that have waiters into the list. */
    void listWaiting(List<DestinationShare> into) {
        for (int i = 0; i < withWaiters.size(); i++) {
            into.add(withWaiters.get(i));
        }
    }

    DestinationShare enqueue(Transit arrival) {
        long key = keyOf(arrival.header.destination());
        DestinationShare share = inUse.get(key);
        if (share == null) {
            share = spare.isEmpty() ? new DestinationShare() : spare.removeLast();
            share.key = key;
            share.hasLostMessages = false;
            inUse.put(key, share);
        }
        arrival.share = share;
        share.waiting.add(arrival);
        waiting++;
        update(share);
        return share;
    }

    /** Takes the share's next waiter out. The caller then {@linkplain #update updates} the share. */
    Transit dequeue(DestinationShare share) {
        waiting--;
        return share.waiting.next();
    }

    /** Like {@link #dequeue(DestinationShare)}, for any waiter that passes the test. */
    @Nullable
    Transit dequeue(Predicate<Transit> wanted) {
        for (int i = 0; i < withWaiters.size(); i++) {
            Transit found = withWaiters.get(i).waiting.find(wanted);
            if (found != null) {
                withWaiters.get(i).waiting.remove(found);
                waiting--;
                return found;
            }
        }
        return null;
    }

    /** Gives the share its place in the order, or forgets it if it neither holds nor awaits anything. */
    void update(DestinationShare share) {
        int moving = share.moving();
        if (share.waiting.size() == 0) {
            withWaiters.remove(share);
            if (share.held == 0) {
                inUse.remove(share.key);
                spare.addLast(share);
            }
        } else if (!share.isQueued() || share.rank() != moving) {
            withWaiters.put(share, moving);
        }
    }

    /** The nodes of a remote net stall together, when its gateway does. */
    private long keyOf(NidView destination) {
        return tables.topology().net(destination.netValue()) == null ? destination.netValue() : destination.digest();
    }
}
