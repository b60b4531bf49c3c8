package io.lnet.api;

import java.lang.foreign.MemorySegment;

/** Room for one NID, which is overwritten in place. It has one owner, who lends it out as a {@link NidView}. */
public final class MutableNid extends NidView {
    private static final int WILDCARD_TYPE = 0xFF;

    private long head;
    private long middle;
    private long tail;

    public void set(NidView nid) {
        set(nid.head(), nid.middle(), nid.tail());
    }

    /** Becomes the NID with that {@link #value}. */
    public void set(long value) {
        set(value, 0, 0);
    }

    private void set(long newHead, long newMiddle, long newTail) {
        head = newHead;
        middle = newMiddle;
        tail = newTail;
    }

    /** Reads the large wire form, or throws an {@link IllegalArgumentException} that names the fault. */
    public void readLargeFrom(MemorySegment memory, long offset) {
        long first = memory.get(LONG, offset);
        if ((first >>> 48 & 0xFF) == WILDCARD_TYPE) {
            set(WILDCARD);
            return;
        }
        int size = (int) (first >>> SIZE_SHIFT);
        long second = memory.get(LONG, offset + 8);
        long third = Integer.toUnsignedLong(memory.get(INT, offset + 16));
        int addressBytes = Integer.BYTES + size;
        if (addressBytes > MAX_ADDRESS_BYTES) {
            throw new IllegalArgumentException(
                    "a NID with an address of " + addressBytes + " bytes; the limit is " + MAX_ADDRESS_BYTES);
        }
        int zeroBits =
                third != 0 ? Long.numberOfTrailingZeros(third) : Integer.SIZE + Long.numberOfTrailingZeros(second);
        if (zeroBits < Byte.SIZE * (MAX_ADDRESS_BYTES - addressBytes)) {
            throw new IllegalArgumentException("a NID with more after its address of " + addressBytes + " bytes");
        }
        set(first & BELOW_SIZE, second, (long) size << Integer.SIZE | third);
    }

    @Override
    long head() {
        return head;
    }

    @Override
    long middle() {
        return middle;
    }

    @Override
    long tail() {
        return tail;
    }

    @Override
    public Nid toNid() {
        return new Nid(head, middle, tail);
    }
}
