package io.lnet.router.queue;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Serves each flow the same number of bytes, and each in its own order (start-time fair queueing). A flow is remembered
 * while none of it waits, so a sender that is read one message at a time gets its share too.
 */
final class FairQueue<T extends Waiter> {
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;
    private static final int FEWEST_SLOTS = 32;
    private static final int MOST_SLOTS = 4096;
    private static final int SLOTS_PER_WAITER = 8;

    private final RankedHeap<T> waiters = new RankedHeap<>();

    /** Where each flow's last message ends, by a hash. Two flows that meet in a slot have one share between them. */
    private long[] flowEnds = {};

    /** Where the message that was served last starts, in bytes of each flow. */
    private long served;

    void add(T waiter) {
        if (flowEnds.length < Math.min(MOST_SLOTS, SLOTS_PER_WAITER * (waiters.size() + 1L))) {
            grow();
        }
        int slot = slotOf(waiter);
        long start = Math.max(served, flowEnds[slot]);
        flowEnds[slot] = start + waiter.wireBytes();
        waiters.put(waiter, start);
    }

    /** It must not be empty. */
    T next() {
        T first = waiters.first();
        waiters.remove(first);
        served = first.rank();
        return first;
    }

    /** If it is its flow's latest, the flow is not charged for it. */
    void remove(T waiter) {
        waiters.remove(waiter);
        int slot = slotOf(waiter);
        if (flowEnds[slot] == waiter.rank() + waiter.wireBytes()) {
            flowEnds[slot] = waiter.rank();
        }
    }

    @Nullable
    T find(Predicate<T> wanted) {
        for (int i = 0; i < waiters.size(); i++) {
            if (wanted.test(waiters.get(i))) {
                return waiters.get(i);
            }
        }
        return null;
    }

    boolean isEmpty() {
        return waiters.isEmpty();
    }

    /** The top bits of the product are the best mixed. */
    private int slotOf(T waiter) {
        return (int) Long.reverse(waiter.flow() * GOLDEN_RATIO) & (flowEnds.length - 1);
    }

    /** Each slot splits in two, so that every flow keeps its place. */
    private void grow() {
        int before = flowEnds.length;
        flowEnds = Arrays.copyOf(flowEnds, Math.max(FEWEST_SLOTS, 2 * before));
        System.arraycopy(flowEnds, 0, flowEnds, before, before);
    }
}
