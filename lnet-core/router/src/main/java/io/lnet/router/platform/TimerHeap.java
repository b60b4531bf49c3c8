package io.lnet.router.platform;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One loop's scheduled timers, in a binary heap. Each knows its place, so that it moves or leaves without a search. */
final class TimerHeap {
    static final long NO_DEADLINE = Long.MAX_VALUE;

    private static final int IDLE = -1;

    private final List<Entry> heap = new ArrayList<>(1024);
    private long schedules;

    /** A timer's place in the heap. */
    static class Entry {
        private final Runnable task;
        private long deadlineNs;
        private long order;
        private int index = IDLE;

        Entry(Runnable task) {
            this.task = task;
        }

        final boolean isQueued() {
            return index != IDLE;
        }

        private boolean precedes(Entry other) {
            return deadlineNs != other.deadlineNs ? deadlineNs < other.deadlineNs : order < other.order;
        }
    }

    void schedule(Entry entry, long deadlineNs) {
        entry.deadlineNs = deadlineNs;
        entry.order = schedules++;
        if (!entry.isQueued()) {
            entry.index = heap.size();
            heap.add(entry);
        }
        settle(entry, entry.index);
    }

    void cancel(Entry entry) {
        if (entry.isQueued()) {
            Entry last = heap.removeLast();
            if (entry.index < heap.size()) {
                settle(last, entry.index);
            }
            entry.index = IDLE;
        }
    }

    long nextDeadlineNs() {
        return heap.isEmpty() ? NO_DEADLINE : heap.getFirst().deadlineNs;
    }

    /** A mark that the schedules made so far come before. */
    long mark() {
        return schedules;
    }

    /** Takes the task of the first timer, if that is due and was scheduled before the mark. */
    @Nullable
    Runnable pollDue(long nowNs, long mark) {
        if (nextDeadlineNs() > nowNs || heap.getFirst().order >= mark) {
            return null;
        }
        Entry first = heap.getFirst();
        cancel(first);
        return first.task;
    }

    private void settle(Entry entry, int from) {
        int index = from;
        while (index > 0 && entry.precedes(heap.get((index - 1) / 2))) {
            int parent = (index - 1) / 2;
            place(heap.get(parent), index);
            index = parent;
        }
        for (int child = 2 * index + 1; child < heap.size(); child = 2 * index + 1) {
            if (child + 1 < heap.size() && heap.get(child + 1).precedes(heap.get(child))) {
                child++;
            }
            if (!heap.get(child).precedes(entry)) {
                break;
            }
            place(heap.get(child), index);
            index = child;
        }
        place(entry, index);
    }

    private void place(Entry entry, int index) {
        heap.set(index, entry);
        entry.index = index;
    }
}
