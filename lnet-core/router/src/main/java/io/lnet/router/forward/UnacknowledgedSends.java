package io.lnet.router.forward;

import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;

/** The messages in one socket, each packed into a number, so that following one costs no object. */
final class UnacknowledgedSends {
    private static final int FIRST_CAPACITY = 16;
    private static final int LENGTH_BITS = 24;
    private static final int FORWARDED = 1 << 31;
    private static final int TYPE_MASK = 0x7F;
    private static final MessageType[] TYPES = MessageType.values();

    private long[] ring = new long[FIRST_CAPACITY];
    private int first;
    private int size;

    /** The message's last byte is at that place in the socket's stream. */
    @SuppressWarnings("EnumOrdinal") // It never leaves this class.
    void add(Header header, boolean forwarded, long endsAt) {
        if (isFull()) {
            grow();
        }
        int facts = (forwarded ? FORWARDED : 0) | (header.type().ordinal() << LENGTH_BITS) | header.payloadLength();
        ring[(first + size++) & (ring.length - 1)] = (endsAt << Integer.SIZE) | Integer.toUnsignedLong(facts);
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean isFull() {
        return size == ring.length;
    }

    /** Places wrap at 4 GiB, far beyond what a socket holds. */
    boolean firstEndsBy(long place) {
        return (int) place - (int) (ring[first] >>> Integer.SIZE) >= 0;
    }

    boolean firstIsForwarded() {
        return ((int) ring[first] & FORWARDED) != 0;
    }

    MessageType firstType() {
        return TYPES[((int) ring[first] >>> LENGTH_BITS) & TYPE_MASK];
    }

    int firstPayloadBytes() {
        return (int) ring[first] & ((1 << LENGTH_BITS) - 1);
    }

    void removeFirst() {
        first = (first + 1) & (ring.length - 1);
        size--;
    }

    void grow() {
        long[] larger = new long[2 * ring.length];
        for (int i = 0; i < size; i++) {
            larger[i] = ring[(first + i) & (ring.length - 1)];
        }
        ring = larger;
        first = 0;
    }
}
