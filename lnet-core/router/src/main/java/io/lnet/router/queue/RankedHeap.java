package io.lnet.router.queue;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A binary heap with the lowest rank first, and among equals the one that was put in first. Each entry knows its place, so
 * that it moves or leaves without a search. One thread owns it.
 */
public final class RankedHeap<T extends RankedHeap.Entry> {
    private static final int OUTSIDE = -1;

    private final List<T> heap = new ArrayList<>();
    private long puts;

    /** What can be in one heap at a time. */
    public static class Entry {
        long rank;
        long order;
        int index = OUTSIDE;

        public final boolean isQueued() {
            return index != OUTSIDE;
        }

        public final long rank() {
            return rank;
        }

        final boolean precedes(Entry other) {
            return rank != other.rank ? rank < other.rank : order < other.order;
        }
    }

    /** Adds the entry, or moves it behind the others of that rank. */
    public void put(T entry, long rank) {
        entry.rank = rank;
        entry.order = puts++;
        if (!entry.isQueued()) {
            entry.index = heap.size();
            heap.add(entry);
        }
        settle(entry, entry.index);
    }

    /** Does nothing to an entry that is in no heap. */
    public void remove(T entry) {
        if (entry.isQueued()) {
            T last = heap.removeLast();
            if (entry.index < heap.size()) {
                settle(last, entry.index);
            }
            entry.index = OUTSIDE;
        }
    }

    public T first() {
        return heap.getFirst();
    }

    /** For visiting every entry, the first at 0 and the rest roughly by rank. */
    public T get(int index) {
        return heap.get(index);
    }

    public int size() {
        return heap.size();
    }

    public boolean isEmpty() {
        return heap.isEmpty();
    }

    /** A mark that everything put in so far comes before. */
    public long mark() {
        return puts;
    }

    /** Takes the first entry, if its rank is no higher than that and it was put in before the {@link #mark}. */
    public @Nullable T pollUpTo(long rank, long mark) {
        if (isEmpty() || first().rank > rank || first().order >= mark) {
            return null;
        }
        T first = first();
        remove(first);
        return first;
    }

    private void settle(T entry, int from) {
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

    private void place(T entry, int index) {
        heap.set(index, entry);
        entry.index = index;
    }
}
