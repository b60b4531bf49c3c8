package io.lnet.rdmacore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds a completion's queue pair by a tag of 31 bits. A tag dies with its entry, though the slot is used again. */
final class PairTable<T> {
    private static final int SLOT_BITS = 20;
    private static final int SLOT_MASK = (1 << SLOT_BITS) - 1;

    private final List<@Nullable T> entries = new ArrayList<>();
    private final BitSet used = new BitSet();
    private int[] tags = new int[0];

    int add(T entry) {
        int slot = used.nextClearBit(0);
        if (slot == entries.size()) {
            entries.add(null);
            tags = slot < tags.length ? tags : Arrays.copyOf(tags, 2 * slot + 1);
        }
        used.set(slot);
        entries.set(slot, entry);
        tags[slot] = ((tags[slot] | slot) + (1 << SLOT_BITS)) & Integer.MAX_VALUE;
        return tags[slot];
    }

    @Nullable
    T get(int tag) {
        int slot = tag & SLOT_MASK;
        return slot < entries.size() && tags[slot] == tag ? entries.get(slot) : null;
    }

    void remove(int tag) {
        used.clear(tag & SLOT_MASK);
        entries.set(tag & SLOT_MASK, null);
    }

    List<T> all() {
        return used.stream()
                .<T>mapToObj(slot -> Objects.requireNonNull(entries.get(slot)))
                .toList();
    }
}
