package io.lnet.iwarp;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** A queue of reusable entries. It grows to the most that it has held, and from then on allocates nothing. */
final class Ring<T> {
    private final Supplier<T> factory;
    private final List<T> entries = new ArrayList<>(0);
    private int head;
    private int size;

    Ring(Supplier<T> factory) {
        this.factory = factory;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** The entry that many places behind the oldest. */
    T get(int index) {
        return entries.get((head + index) & (entries.size() - 1));
    }

    /** Appends an entry with stale contents, for the caller to fill. */
    T add() {
        if (size == entries.size()) {
            Collections.rotate(entries, -head);
            head = 0;
            for (int i = Math.max(size, 2); i > 0; i--) {
                entries.add(factory.get());
            }
        }
        return get(size++);
    }

    /** Takes the oldest entry, which is valid until the next {@link #add}. */
    T remove() {
        T oldest = get(0);
        head = (head + 1) & (entries.size() - 1);
        size--;
        return oldest;
    }
}
