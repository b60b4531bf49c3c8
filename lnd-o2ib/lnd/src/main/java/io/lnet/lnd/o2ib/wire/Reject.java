package io.lnet.lnd.o2ib.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The private data of a refused connection.
 *
 * @param stamp the rejecter's incarnation, 0 if it names none, or {@link #UNKNOWN_STAMP} if the data was too short
 * @param limits the rejecter's own
 */
public record Reject(int version, Reason reason, long stamp, Limits limits) {
    public static final long UNKNOWN_STAMP = -1L;

    private static final int BYTES = 24;
    private static final int SHORTEST_BYTES = 7;
    private static final int LNET_MAGIC = 0x45726963;

    /** Why, in the order of the wire codes. */
    public enum Reason {
        UNKNOWN,
        CONN_RACE,
        NO_RESOURCES,
        FATAL,
        CONN_UNCOMPAT,
        CONN_STALE,
        RDMA_FRAGS,
        MSG_QUEUE_SIZE,
        INVALID_SRV_ID,
        EARLY;

        /** For log lines and counters. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The reject, or null if the data is none of o2iblnd's. */
    public static @Nullable Reject decode(byte[] data) {
        if (data.length < SHORTEST_BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(data);
        if (!isMagic(in.getInt(0)) && !isMagic(in.order(ByteOrder.LITTLE_ENDIAN).getInt(0))) {
            return null;
        }
        int version = Short.toUnsignedInt(in.getShort(4));
        int code = Byte.toUnsignedInt(in.get(6));
        Reason reason = code < Reason.values().length ? Reason.values()[code] : Reason.UNKNOWN;
        if (data.length < BYTES || version <= Frame.LEGACY_VERSION) {
            return new Reject(version, reason, UNKNOWN_STAMP, Limits.UNKNOWN);
        }
        Limits limits = new Limits(
                Short.toUnsignedInt(in.getShort(16)),
                Short.toUnsignedInt(in.getShort(18)),
                Integer.toUnsignedLong(in.getInt(20)));
        return new Reject(version, reason, in.getLong(8), limits);
    }

    private static boolean isMagic(int word) {
        return word == Frame.MAGIC || word == LNET_MAGIC;
    }

    @SuppressWarnings("EnumOrdinal")
    public byte[] encode(ByteOrder order) {
        return ByteBuffer.allocate(BYTES)
                .order(order)
                .putInt(Frame.MAGIC)
                .putShort((short) version)
                .put((byte) reason.ordinal())
                .put((byte) 0)
                .putLong(stamp)
                .putShort((short) limits.queueDepth())
                .putShort((short) limits.maxFragments())
                .putInt((int) limits.maxMessageBytes())
                .array();
    }
}
