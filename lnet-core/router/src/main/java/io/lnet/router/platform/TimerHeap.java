package io.lnet.router.platform;

import io.lnet.router.queue.RankedHeap;
import org.jspecify.annotations.Nullable;

/** One loop's scheduled timers, the earliest first. */
final class TimerHeap {
    static final long NO_DEADLINE = Long.MAX_VALUE;

    private final RankedHeap<Entry> heap = new RankedHeap<>();

    /** A timer's place in the heap. */
    static class Entry extends RankedHeap.Entry {
        private final Runnable task;

        Entry(Runnable task) {
            this.task = task;
        }
    }

    void schedule(Entry entry, long deadlineNs) {
        heap.put(entry, deadlineNs);
    }

    void cancel(Entry entry) {
        heap.remove(entry);
    }

    long nextDeadlineNs() {
        return heap.isEmpty() ? NO_DEADLINE : heap.first().rank();
    }

    /** A mark that the schedules made so far come before. */
    long mark() {
        return heap.mark();
    }

    /** Takes the task of the first timer, if that is due and was scheduled before the mark. */
    @Nullable
    Runnable pollDue(long nowNs, long mark) {
        if (nextDeadlineNs() > nowNs || !heap.wasPutBefore(heap.first(), mark)) {
            return null;
        }
        Entry first = heap.first();
        heap.remove(first);
        return first.task;
    }
}
