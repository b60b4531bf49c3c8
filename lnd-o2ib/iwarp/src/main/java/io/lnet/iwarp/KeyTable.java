package io.lnet.iwarp;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The remote keys of one queue pair. A key is a slot number under a count, so a dead key does not name its successor. */
final class KeyTable {
    private static final int SLOT_BITS = 12;

    static final int MAX_KEYS = 1 << SLOT_BITS;

    /** A buffer that the peer may write. Its address on the wire is its offset in the slab, which reveals no pointer. */
    static final class Key {
        MemorySegment memory = MemorySegment.NULL;
        long offset;
        int length;
        int stag;
        boolean writable;

        /** The bytes written from the start without a gap, so that writing one part twice does not count for another. */
        int placed;

        private boolean open;
        private @Nullable Key nextFree;
    }

    private final List<Key> slots = new ArrayList<>(0);
    private @Nullable Key free;
    private int count;
    private int openKeys;

    /** Each queue pair counts from another start, so that one's keys are unlikely to mean anything on another. */
    KeyTable(int qpNumber) {
        count = qpNumber * 0x9e3779b1;
    }

    boolean isEmpty() {
        return openKeys == 0;
    }

    /** The caller keeps to {@link #MAX_KEYS}. */
    int open(MemorySegment memory, long offset, int length) {
        Key key = free;
        if (key == null) {
            key = new Key();
            key.stag = slots.size();
            slots.add(key);
        }
        free = key.nextFree;
        do {
            key.stag = (++count << SLOT_BITS) | (key.stag & (MAX_KEYS - 1));
        } while (key.stag == 0);
        key.memory = memory;
        key.offset = offset;
        key.length = length;
        key.placed = 0;
        key.open = true;
        key.writable = true;
        openKeys++;
        return key.stag;
    }

    @Nullable
    Key find(int stag) {
        int slot = stag & (MAX_KEYS - 1);
        Key key = slot < slots.size() ? slots.get(slot) : null;
        return key != null && key.open && key.stag == stag ? key : null;
    }

    /** Like {@link #find}, but null also once the peer has invalidated the key. */
    @Nullable
    Key findWritable(int stag) {
        Key key = find(stag);
        return key != null && key.writable ? key : null;
    }

    void close(Key key) {
        key.open = false;
        key.memory = MemorySegment.NULL;
        key.nextFree = free;
        free = key;
        openKeys--;
    }
}
