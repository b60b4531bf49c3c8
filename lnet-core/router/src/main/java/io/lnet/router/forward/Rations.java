package io.lnet.router.forward;

import io.lnet.router.table.CreditQueue;
import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.ArrayDeque;

/**
 * Shares out the second half of one pool by destination. Buffer credits limit each sender, but many senders could still
 * fill the pool with messages for one peer that has stalled. While the pool is less than half used, nothing is counted.
 */
final class Rations {
    /** So eight destinations must stall before the pool is empty. */
    private static final int PARTS = 16;

    private final CreditQueue pool;
    private final LongObjectMap<Ration> inUse = new LongObjectHashMap<>();
    private final ArrayDeque<Ration> spare = new ArrayDeque<>();

    /** One destination's credits, kept while any message holds one. */
    final class Ration {
        private final CreditQueue credits = new CreditQueue(1);
        private long key;

        void giveBack() {
            credits.giveBack();
            if (credits.isIdle()) {
                inUse.remove(key);
                spare.addLast(this);
            }
        }
    }

    Rations(CreditQueue pool) {
        this.pool = pool;
    }

    boolean apply() {
        return pool.available() <= pool.max() / 2 && pool.max() >= PARTS;
    }

    /** Gives the message a credit of that destination, or returns false and grants it later. */
    boolean take(Transit message, long destination) {
        Ration ration = inUse.get(destination);
        if (ration == null) {
            ration = spare.isEmpty() ? new Ration() : spare.removeLast();
            ration.key = destination;
            inUse.put(destination, ration);
        }
        ration.credits.resize(pool.max() / PARTS);
        message.ration = ration;
        return ration.credits.take(message, false);
    }
}
