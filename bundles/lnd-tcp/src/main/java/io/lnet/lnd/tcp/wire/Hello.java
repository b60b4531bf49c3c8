package io.lnet.lnd.tcp.wire;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The HELLO of versions 2 to 4. Version 4 holds its NIDs in the large form, and lists no addresses.
 *
 * @param order the sender's byte order, which its frame headers share
 * @param type the sender's view of the connection
 */
public record Hello(
        ByteOrder order,
        int version,
        Nid source,
        Nid destination,
        int sourcePid,
        int destinationPid,
        long sourceIncarnation,
        long destinationIncarnation,
        ConnectionType type) {
    static final int MAGIC = 0x45726963;
    public static final int V2 = 2;
    public static final int V3 = 3;
    public static final int V4 = 4;
    static final int BYTES = 56;
    public static final int V4_BYTES = 80;
    static final int MAX_ADDRESSES = 16;
    public static final int MAX_BYTES = BYTES + MAX_ADDRESSES * Integer.BYTES;

    private static final int NIDS_AT = 8;

    /** From the process ids to the number of addresses. */
    private static final int AFTER_NIDS_BYTES = 32;

    /** One of ours. It is little-endian, since Lustre misreads the NIDs of a HELLO in a foreign order. */
    public static Hello of(int version, Nid source, Nid destination, long incarnation, ConnectionType type) {
        return new Hello(
                ByteOrder.LITTLE_ENDIAN, version, source, destination, Header.LUSTRE_PID, 0, incarnation, 0, type);
    }

    /** Whether the buffer starts with the magic in either order; if so, the buffer now has that order. */
    static boolean adoptOrder(ByteBuffer received, int magic) {
        boolean little = received.order(ByteOrder.LITTLE_ENDIAN).getInt(0) == magic;
        return little || received.order(ByteOrder.BIG_ENDIAN).getInt(0) == magic;
    }

    /** How long the HELLO is, as far as the bytes before the buffer's position tell. Sets the buffer's order. */
    static int length(ByteBuffer received) throws ProtocolViolation, UnknownVersion {
        if (received.position() >= Integer.BYTES && !adoptOrder(received, MAGIC)) {
            throw new ProtocolViolation("bad HELLO magic 0x" + Integer.toHexString(received.getInt(0)));
        }
        if (received.position() < NIDS_AT) {
            return BYTES;
        }
        int version = received.getInt(4);
        if (version < V2 || version > V4) {
            throw new UnknownVersion("it speaks socklnd version " + Integer.toUnsignedString(version)
                    + ", and this router versions 2 to 4");
        }
        if (version == V4 || received.position() < BYTES) {
            return fixedBytes(version);
        }
        int addresses = received.getInt(52);
        if (Integer.compareUnsigned(addresses, MAX_ADDRESSES) > 0) {
            throw new ProtocolViolation("its HELLO lists " + Integer.toUnsignedString(addresses)
                    + " addresses; the limit is " + MAX_ADDRESSES);
        }
        return BYTES + addresses * Integer.BYTES;
    }

    private static int fixedBytes(int version) {
        return version == V4 ? V4_BYTES : BYTES;
    }

    public static Hello decode(ByteBuffer whole) throws ProtocolViolation, UnknownVersion {
        int length = length(whole);
        int version = whole.getInt(4);
        for (int offset = fixedBytes(version); offset < length; offset += Integer.BYTES) {
            if (whole.getInt(offset) == 0) {
                throw new ProtocolViolation("its HELLO lists the address 0.0.0.0");
            }
        }
        Nid source = nid(whole, version, 0);
        if (source.equals(Nid.ANY)) {
            throw new ProtocolViolation("its HELLO comes from the wildcard NID");
        }
        int at = fixedBytes(version) - AFTER_NIDS_BYTES;
        if (version == V4 && whole.getInt(at + 28) != 0) {
            throw new ProtocolViolation("its HELLO lists addresses, which version 4 does not have");
        }
        return new Hello(
                whole.order(),
                version,
                source,
                nid(whole, version, 1),
                whole.getInt(at),
                whole.getInt(at + 4),
                whole.getLong(at + 8),
                whole.getLong(at + 16),
                ConnectionType.ofCode(whole.getInt(at + 24)));
    }

    private static Nid nid(ByteBuffer whole, int version, int index) throws ProtocolViolation {
        return version == V4
                ? largeNidAt(whole, NIDS_AT + index * Nid.LARGE_BYTES, "HELLO")
                : new Nid(whole.getLong(NIDS_AT + index * Long.BYTES));
    }

    /** The large form is big-endian, whatever the order of the part that holds it. */
    static Nid largeNidAt(ByteBuffer whole, int offset, String part) throws ProtocolViolation {
        byte[] bytes = new byte[Nid.LARGE_BYTES];
        whole.get(offset, bytes);
        try {
            return Nid.fromLargeBytes(bytes);
        } catch (IllegalArgumentException e) {
            throw new ProtocolViolation("its " + part + " holds " + e.getMessage());
        }
    }

    public byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(fixedBytes(version))
                .order(order)
                .putInt(MAGIC)
                .putInt(version);
        if (version == V4) {
            out.put(source.toLargeBytes()).put(destination.toLargeBytes());
        } else {
            out.putLong(source.value()).putLong(destination.value());
        }
        return out.putInt(sourcePid)
                .putInt(destinationPid)
                .putLong(sourceIncarnation)
                .putLong(destinationIncarnation)
                .putInt(type.code())
                .putInt(0)
                .array();
    }
}
