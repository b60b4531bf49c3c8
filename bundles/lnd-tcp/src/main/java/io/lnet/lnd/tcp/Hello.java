package io.lnet.lnd.tcp;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The HELLO of versions 2 and 3.
 *
 * @param order the sender's byte order, which its frame headers share
 * @param type the sender's view of the connection
 */
record Hello(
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
    static final int V2 = 2;
    static final int V3 = 3;
    static final int BYTES = 56;
    static final int MAX_ADDRESSES = 16;
    static final int MAX_BYTES = BYTES + MAX_ADDRESSES * Integer.BYTES;

    /** One of ours. It is little-endian, since Lustre misreads the NIDs of a HELLO in a foreign order. */
    static Hello of(int version, Nid source, Nid destination, long incarnation, ConnectionType type) {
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
        if (received.position() >= 2 * Integer.BYTES && received.getInt(4) != V2 && received.getInt(4) != V3) {
            throw new UnknownVersion("it speaks socklnd version " + Integer.toUnsignedString(received.getInt(4))
                    + ", and this router versions 2 and 3");
        }
        if (received.position() < BYTES) {
            return BYTES;
        }
        int addresses = received.getInt(52);
        if (Integer.compareUnsigned(addresses, MAX_ADDRESSES) > 0) {
            throw new ProtocolViolation("its HELLO lists " + Integer.toUnsignedString(addresses)
                    + " addresses; the limit is " + MAX_ADDRESSES);
        }
        return BYTES + addresses * Integer.BYTES;
    }

    static Hello decode(ByteBuffer whole) throws ProtocolViolation, UnknownVersion {
        int length = length(whole);
        for (int offset = BYTES; offset < length; offset += Integer.BYTES) {
            if (whole.getInt(offset) == 0) {
                throw new ProtocolViolation("its HELLO lists the address 0.0.0.0");
            }
        }
        Nid source = new Nid(whole.getLong(8));
        if (source.equals(Nid.ANY)) {
            throw new ProtocolViolation("its HELLO comes from the wildcard NID");
        }
        return new Hello(
                whole.order(),
                whole.getInt(4),
                source,
                new Nid(whole.getLong(16)),
                whole.getInt(24),
                whole.getInt(28),
                whole.getLong(32),
                whole.getLong(40),
                ConnectionType.ofCode(whole.getInt(48)));
    }

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .order(order)
                .putInt(MAGIC)
                .putInt(version)
                .putLong(source.value())
                .putLong(destination.value())
                .putInt(sourcePid)
                .putInt(destinationPid)
                .putLong(sourceIncarnation)
                .putLong(destinationIncarnation)
                .putInt(type.code())
                .putInt(0)
                .array();
    }
}
