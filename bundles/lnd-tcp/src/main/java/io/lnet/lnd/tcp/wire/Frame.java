package io.lnet.lnd.tcp.wire;

import io.lnet.api.message.Header;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The 24 bytes that start every frame, in the sender's order. We always send little-endian. */
public final class Frame {
    public static final int NOOP = 0xC0;
    public static final int LNET = 0xC1;
    public static final int NOOP_BYTES = 24;
    /** The most that comes before an LNET frame's payload. */
    public static final int MAX_LNET_BYTES = NOOP_BYTES + Header.LARGE_BYTES;

    static final int CHECKSUM_OFFSET = 4;

    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private Frame() {}

    /** Everything before an LNET frame's payload, in that version. */
    public static int lnetBytes(int version) {
        return version == Hello.V4 ? MAX_LNET_BYTES : NOOP_BYTES + Header.BYTES;
    }

    public static void write(MemorySegment memory, long offset, int type, int checksum, long cookie0, long cookie1) {
        memory.set(INT, offset, type);
        memory.set(INT, offset + CHECKSUM_OFFSET, checksum);
        memory.set(LONG, offset + 8, cookie0);
        memory.set(LONG, offset + 16, cookie1);
    }

    /** Whether a little-endian frame there has an LNet message, and neither a checksum nor a cookie. */
    public static boolean isPlainLnet(MemorySegment memory, long offset) {
        return memory.get(LONG, offset) == LNET && (memory.get(LONG, offset + 8) | memory.get(LONG, offset + 16)) == 0;
    }

    public static int type(MemorySegment memory, long offset, boolean bigEndian) {
        return readInt(memory, offset, bigEndian);
    }

    public static int checksum(MemorySegment memory, long offset, boolean bigEndian) {
        return readInt(memory, offset + CHECKSUM_OFFSET, bigEndian);
    }

    public static long cookie0(MemorySegment memory, long offset, boolean bigEndian) {
        return readLong(memory, offset + 8, bigEndian);
    }

    public static long cookie1(MemorySegment memory, long offset, boolean bigEndian) {
        return readLong(memory, offset + 16, bigEndian);
    }

    private static int readInt(MemorySegment memory, long offset, boolean bigEndian) {
        int value = memory.get(INT, offset);
        return bigEndian ? Integer.reverseBytes(value) : value;
    }

    private static long readLong(MemorySegment memory, long offset, boolean bigEndian) {
        long value = memory.get(LONG, offset);
        return bigEndian ? Long.reverseBytes(value) : value;
    }
}
