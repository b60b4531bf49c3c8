package io.lnet.api;

import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The address of one network interface, such as {@code 10.0.0.1@tcp} or {@code fd00::1@tcp}. It is immutable. */
public final class Nid extends NidView implements Comparable<Nid> {
    public static final Nid ANY = new Nid(WILDCARD);
    public static final Nid LOOPBACK = of(NetId.of(NetType.LO, 0), 0);

    private final long head;
    private final long middle;
    private final long tail;

    /** The NID with that {@link #value}. */
    public Nid(long value) {
        this(value, 0, 0);
    }

    Nid(long head, long middle, long tail) {
        this.head = head;
        this.middle = middle;
        this.tail = tail;
    }

    public static Nid of(NetId net, int address) {
        return new Nid((long) net.value() << Integer.SIZE | Integer.toUnsignedLong(address));
    }

    /** The scope of an IPv6 address is no part of its NID. */
    public static Nid of(NetId net, InetAddress address) {
        return of(net, address.getAddress());
    }

    static Nid of(NetId net, byte[] address) {
        ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(address, MAX_ADDRESS_BYTES));
        int size = address.length - Integer.BYTES;
        return new Nid(
                of(net, padded.getInt()).head,
                padded.getLong(),
                (long) size << Integer.SIZE | Integer.toUnsignedLong(padded.getInt()));
    }

    /** The {@link NetId#value()} of a NID's {@link #value}. */
    public static int netOf(long value) {
        return (int) (value >>> Integer.SIZE);
    }

    /** Reads {@code address[@net]}, or throws an {@link IllegalArgumentException} that names the fault. */
    public static Nid parse(String text) {
        return NidText.parse(text);
    }

    /** Reads the large wire form, or throws an {@link IllegalArgumentException} that names the fault. */
    public static Nid fromLargeBytes(byte[] bytes) {
        if (bytes.length != LARGE_BYTES) {
            throw new IllegalArgumentException("a NID of " + bytes.length + " bytes, not " + LARGE_BYTES);
        }
        MutableNid read = new MutableNid();
        read.readLargeFrom(MemorySegment.ofArray(bytes), 0);
        return read.toNid();
    }

    public byte[] toLargeBytes() {
        byte[] bytes = new byte[LARGE_BYTES];
        writeLargeTo(MemorySegment.ofArray(bytes), 0);
        return bytes;
    }

    /**
     * An address of 4 bytes as a number.
     *
     * @throws IllegalStateException if it is large
     */
    public int address() {
        return (int) value();
    }

    /** Whether its address has the length of an IPv4 or an IPv6 one. */
    public boolean hasIpAddress() {
        return !isLarge() || addressBytes() == MAX_ADDRESS_BYTES;
    }

    /**
     * Its address as an IPv4 one or, if it is large, an IPv6 one.
     *
     * @throws IllegalStateException unless it {@linkplain #hasIpAddress has one}
     */
    public InetAddress ipAddress() {
        try {
            // InetAddress would turn an IPv4-mapped address into an IPv4 one, which is another NID.
            return isLarge()
                    ? Inet6Address.getByAddress(null, rawAddress(), -1)
                    : InetAddress.getByAddress(rawAddress());
        } catch (UnknownHostException e) {
            throw new IllegalStateException(this + " has no IP address", e);
        }
    }

    byte[] rawAddress() {
        return Arrays.copyOfRange(toLargeBytes(), Integer.BYTES, Integer.BYTES + addressBytes());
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
        return this;
    }

    /** The order of the large wire form's bytes, unsigned, which is how socklnd settles a connection race. */
    @Override
    public int compareTo(Nid other) {
        int order = Integer.compare(addressBytes(), other.addressBytes());
        if (order == 0) {
            order = Long.compareUnsigned(head, other.head);
        }
        if (order == 0) {
            order = Long.compareUnsigned(middle, other.middle);
        }
        return order != 0 ? order : Long.compareUnsigned(tail, other.tail);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Nid nid && is(nid);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(digest());
    }
}
