package io.lnet.lnd.tcp.wire;

import io.lnet.api.Nid;
import io.lnet.api.message.ProtocolViolation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The first bytes of a connection: the NI that the initiator wants. Version 2 is for a large NID. */
public record ConnectionRequest(Nid target) {
    static final int MAGIC = 0xACCE7100;
    static final int BYTES = 16;

    private static final int PREFIX_BYTES = 8;
    public static final int LARGE_BYTES = PREFIX_BYTES + Nid.LARGE_BYTES;

    /** How long the request is, as far as the bytes before the buffer's position tell. Sets the buffer's order. */
    public static int length(ByteBuffer received) throws ProtocolViolation, UnknownVersion {
        if (received.position() < Integer.BYTES) {
            return PREFIX_BYTES;
        }
        if (Hello.adoptOrder(received, Hello.MAGIC)) {
            throw new UnknownVersion("it sent a HELLO with no connection request");
        }
        if (!Hello.adoptOrder(received, MAGIC)) {
            throw new ProtocolViolation("it is not LNet: bad magic 0x" + Integer.toHexString(received.getInt(0)));
        }
        if (received.position() < PREFIX_BYTES) {
            return PREFIX_BYTES;
        }
        int version = received.getInt(4);
        return switch (version) {
            case 1 -> BYTES;
            case 2 -> LARGE_BYTES;
            default ->
                throw new UnknownVersion("unknown connection request version " + Integer.toUnsignedString(version));
        };
    }

    public static ConnectionRequest decode(ByteBuffer whole) throws ProtocolViolation, UnknownVersion {
        if (length(whole) == BYTES) {
            return new ConnectionRequest(new Nid(whole.getLong(8)));
        }
        return new ConnectionRequest(Hello.largeNidAt(whole, PREFIX_BYTES, "connection request"));
    }

    public byte[] encode() {
        if (target.isLarge()) {
            return ByteBuffer.allocate(LARGE_BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(MAGIC)
                    .putInt(2)
                    .put(target.toLargeBytes())
                    .array();
        }
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .putInt(1)
                .putLong(target.value())
                .array();
    }
}
