package io.lnet.lnd.tcp.wire;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Version 2's frame checksum: CRC-32 with no final inversion. The JDK's CRC32 will not do, since it cannot take up a
 * running value again, and a half-read frame must be plain data.
 */
public final class Checksum {
    private static final int POLYNOMIAL = 0xEDB88320;
    private static final int[] TABLE = new int[256];

    static {
        for (int value = 0; value < TABLE.length; value++) {
            int sum = value;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                sum = (sum >>> 1) ^ ((sum & 1) == 0 ? 0 : POLYNOMIAL);
            }
            TABLE[value] = sum;
        }
    }

    private Checksum() {}

    /** Starts the sum with a frame's headers, taking their checksum field as zero. */
    public static int ofHeaders(MemorySegment memory, long offset, int length) {
        int sum = update(-1, memory, offset, Frame.CHECKSUM_OFFSET);
        for (int i = 0; i < Integer.BYTES; i++) {
            sum = update(sum, 0);
        }
        int done = Frame.CHECKSUM_OFFSET + Integer.BYTES;
        return update(sum, memory, offset + done, length - done);
    }

    public static int update(int running, MemorySegment memory, long offset, int length) {
        int sum = running;
        for (int i = 0; i < length; i++) {
            sum = update(sum, memory.get(ValueLayout.JAVA_BYTE, offset + i));
        }
        return sum;
    }

    private static int update(int sum, int octet) {
        return TABLE[(sum ^ octet) & 0xFF] ^ (sum >>> 8);
    }
}
