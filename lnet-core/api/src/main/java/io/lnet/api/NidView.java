package io.lnet.api;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * A NID to look at: a {@link Nid}, which never changes, or a {@link MutableNid} inside something that is reused, such as
 * a header. The data path passes these, so that it allocates nothing. Compare with {@link #is}, and keep {@link #toNid}.
 *
 * <p>A NID is <em>large</em> if its address is longer than 4 bytes, as an IPv6 one is. Every NID has a large wire form of
 * {@link #LARGE_BYTES}; only one that is not large also has the 64-bit {@link #value}.
 */
public abstract sealed class NidView permits Nid, MutableNid {
    /** The length of the large wire form: size, net type, net number and 16 bytes of address, all big-endian. */
    public static final int LARGE_BYTES = 20;

    static final long WILDCARD = -1L;
    static final int SIZE_SHIFT = 56;
    static final long BELOW_SIZE = (1L << SIZE_SHIFT) - 1;
    static final int MAX_ADDRESS_BYTES = 16;
    static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    private static final long ODD_MIXER = 0xC2B2_AE3D_27D4_EB4FL;

    NidView() {}

    /** The net, above the first 4 bytes of the address. */
    abstract long head();

    /** The next 8 bytes of the address. */
    abstract long middle();

    /** How many bytes the address has beyond 4, above its last 4 bytes. */
    abstract long tail();

    /** The same NID, safe to keep. */
    public abstract Nid toNid();

    public final boolean isLarge() {
        return tail() != 0;
    }

    /** Whether the two are the same NID now. */
    public final boolean is(NidView other) {
        return head() == other.head() && middle() == other.middle() && tail() == other.tail();
    }

    /** The {@link NetId#value()} of its net. */
    public final int netValue() {
        return (int) (head() >>> Integer.SIZE);
    }

    public final NetId net() {
        return new NetId(netValue());
    }

    /**
     * The 64 bits that stand for it where the wire has no room for a large NID.
     *
     * @throws IllegalStateException if it is large
     */
    public final long value() {
        if (isLarge()) {
            throw new IllegalStateException(this + " is a large NID, which does not fit in 64 bits");
        }
        return head();
    }

    /** For hash tables. Neighbouring addresses give neighbouring numbers. */
    public final long digest() {
        return head() + middle() * ODD_MIXER + tail();
    }

    /** Writes the large wire form. */
    public final void writeLargeTo(MemorySegment memory, long offset) {
        boolean wildcard = head() == WILDCARD;
        long size = tail() >>> Integer.SIZE;
        memory.set(LONG, offset, wildcard ? WILDCARD : size << SIZE_SHIFT | (head() & BELOW_SIZE));
        memory.set(LONG, offset + 8, wildcard ? WILDCARD : middle());
        memory.set(INT, offset + 16, (int) (wildcard ? WILDCARD : tail()));
    }

    /** The length of its address, from 4 to 16. */
    public final int addressBytes() {
        return Integer.BYTES + (int) (tail() >>> Integer.SIZE);
    }

    /** The first 8 bytes of the address, padded with zeros. */
    final long addressHigh() {
        return head() << Integer.SIZE | middle() >>> Integer.SIZE;
    }

    /** The last 8 bytes of the address, padded with zeros. */
    final long addressLow() {
        return middle() << Integer.SIZE | Integer.toUnsignedLong((int) tail());
    }

    @Override
    public final String toString() {
        return NidText.format(this);
    }
}
