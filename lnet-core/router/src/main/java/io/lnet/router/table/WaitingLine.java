package io.lnet.router.table;

import java.util.ArrayDeque;

/** Those who wait for a credit: the urgent first, then the small, then bulk. Each of the last two keeps its own order. */
final class WaitingLine {
    /** As many small payloads as make up one large, so that neither kind can starve the other of bandwidth. */
    private static final int SMALL_PER_BULK = 256;

    private final ArrayDeque<CreditQueue.Waiter> small = new ArrayDeque<>();
    private final ArrayDeque<CreditQueue.Waiter> bulk = new ArrayDeque<>();

    /** How many at the front of {@link #small} are urgent. */
    private int urgentCount;

    private int passed;

    void add(CreditQueue.Waiter waiter, boolean urgent) {
        if (urgent) {
            small.addFirst(waiter);
            urgentCount++;
        } else {
            (waiter.isBulk() ? bulk : small).addLast(waiter);
        }
    }

    /** It must not be empty. */
    CreditQueue.Waiter next() {
        if (urgentCount > 0) {
            urgentCount--;
        } else if (small.isEmpty() || (!bulk.isEmpty() && ++passed > SMALL_PER_BULK)) {
            passed = 0;
            return bulk.removeFirst();
        }
        return small.removeFirst();
    }
}
