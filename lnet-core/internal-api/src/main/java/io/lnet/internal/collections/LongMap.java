package io.lnet.internal.collections;

import org.jspecify.annotations.Nullable;

/** A hash map whose keys are not boxed, for the data path. It allocates only to grow. One thread may change it. */
public final class LongMap<V> {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int FIRST_CAPACITY = 16;

    private long[] keys = new long[FIRST_CAPACITY];
    private @Nullable Object[] values = new Object[FIRST_CAPACITY];
    private int size;

    public @Nullable V get(long key) {
        return valueAt(slotOf(key));
    }

    /** Returns the value that it replaces. */
    public @Nullable V put(long key, V value) {
        int slot = slotOf(key);
        V replaced = valueAt(slot);
        keys[slot] = key;
        values[slot] = value;
        if (replaced == null && ++size > keys.length / 2) {
            grow();
        }
        return replaced;
    }

    public void remove(long key) {
        int gap = slotOf(key);
        if (values[gap] == null) {
            return;
        }
        size--;
        // Later entries close the gap, so that a search may stop at the first empty slot.
        int mask = keys.length - 1;
        for (int slot = (gap + 1) & mask; values[slot] != null; slot = (slot + 1) & mask) {
            if (((slot - firstSlotOf(keys[slot])) & mask) >= ((slot - gap) & mask)) {
                keys[gap] = keys[slot];
                values[gap] = values[slot];
                gap = slot;
            }
        }
        values[gap] = null;
    }

    private int firstSlotOf(long key) {
        return (int) ((key * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(keys.length - 1));
    }

    /** Where the key is, or would go. */
    private int slotOf(long key) {
        int slot = firstSlotOf(key);
        while (values[slot] != null && keys[slot] != key) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }

    @SuppressWarnings("unchecked") // Only put stores values.
    private @Nullable V valueAt(int slot) {
        return (V) values[slot];
    }

    private void grow() {
        long[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new long[2 * oldKeys.length];
        values = new Object[keys.length];
        for (int i = 0; i < oldKeys.length; i++) {
            if (oldValues[i] != null) {
                int slot = slotOf(oldKeys[i]);
                keys[slot] = oldKeys[i];
                values[slot] = oldValues[i];
            }
        }
    }
}
