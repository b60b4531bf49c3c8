package io.lnet.iwarp;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The layout of an FPDU: MPA's length, a DDP header with RDMAP's control byte in it, the payload, padding to four bytes,
 * and the CRC field. Each method takes the FPDU's place in some memory.
 */
final class Fpdu {
    /** Enough to tell the header's size. */
    static final int PREFIX_BYTES = 4;

    static final int TAGGED_HEADER_BYTES = 16;
    static final int UNTAGGED_HEADER_BYTES = 20;
    static final int CRC_BYTES = 4;
    static final int VERSION = 1;

    static final int WRITE = 0;
    static final int READ_REQUEST = 1;
    static final int SEND = 3;
    static final int SEND_INVALIDATE = 4;
    static final int SEND_SOLICITED = 5;
    static final int SEND_SOLICITED_INVALIDATE = 6;
    static final int TERMINATE = 7;

    static final int SEND_QUEUE = 0;
    static final int READ_QUEUE = 1;
    static final int TERMINATE_QUEUE = 2;

    static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    /** The one field that is sent with its low byte first, as in iSCSI. */
    static final ValueLayout.OfInt CRC = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int LENGTH_BYTES = 2;
    private static final int TAGGED_BIT = 0x8000;
    private static final int LAST_BIT = 0x4000;

    private Fpdu() {}

    static void putTagged(MemorySegment memory, long at, int payloadBytes, boolean last, int stag, long offset) {
        memory.set(INT, at, prefix(TAGGED_HEADER_BYTES + payloadBytes, last, WRITE) | TAGGED_BIT);
        memory.set(INT, at + 4, stag);
        memory.set(LONG, at + 8, offset);
    }

    static void putUntagged(
            MemorySegment memory, long at, int payloadBytes, boolean last, int opcode, int msn, int offset) {
        memory.set(INT, at, prefix(UNTAGGED_HEADER_BYTES + payloadBytes, last, opcode));
        memory.set(INT, at + 4, 0);
        memory.set(INT, at + 8, queueOf(opcode));
        memory.set(INT, at + 12, msn);
        memory.set(INT, at + 16, offset);
    }

    /** The queue on which an untagged message belongs, or -1 if there is no such message. */
    static int queueOf(int opcode) {
        return switch (opcode) {
            case SEND, SEND_INVALIDATE, SEND_SOLICITED, SEND_SOLICITED_INVALIDATE -> SEND_QUEUE;
            case READ_REQUEST -> READ_QUEUE;
            case TERMINATE -> TERMINATE_QUEUE;
            default -> -1;
        };
    }

    /** Both headers are a multiple of four bytes, so the payload alone decides. */
    static int padBytes(int payloadBytes) {
        return -payloadBytes & 3;
    }

    static int trailerBytes(int payloadBytes) {
        return padBytes(payloadBytes) + CRC_BYTES;
    }

    static boolean isTagged(MemorySegment memory, long at) {
        return (memory.get(INT, at) & TAGGED_BIT) != 0;
    }

    static boolean isLast(MemorySegment memory, long at) {
        return (memory.get(INT, at) & LAST_BIT) != 0;
    }

    static int headerBytes(MemorySegment memory, long at) {
        return isTagged(memory, at) ? TAGGED_HEADER_BYTES : UNTAGGED_HEADER_BYTES;
    }

    /** Negative if the length does not even cover the header. */
    static int payloadBytes(MemorySegment memory, long at) {
        return (memory.get(INT, at) >>> 16) + LENGTH_BYTES - headerBytes(memory, at);
    }

    static int ddpVersion(MemorySegment memory, long at) {
        return (memory.get(INT, at) >>> 8) & 3;
    }

    static int rdmapVersion(MemorySegment memory, long at) {
        return (memory.get(INT, at) >>> 6) & 3;
    }

    static int opcode(MemorySegment memory, long at) {
        return memory.get(INT, at) & 0xf;
    }

    /** The key that a WRITE targets, or that a SEND invalidates. */
    static int stag(MemorySegment memory, long at) {
        return memory.get(INT, at + 4);
    }

    static long taggedOffset(MemorySegment memory, long at) {
        return memory.get(LONG, at + 8);
    }

    static int queue(MemorySegment memory, long at) {
        return memory.get(INT, at + 8);
    }

    static int msn(MemorySegment memory, long at) {
        return memory.get(INT, at + 12);
    }

    static int messageOffset(MemorySegment memory, long at) {
        return memory.get(INT, at + 16);
    }

    private static int prefix(int headerAndPayloadBytes, boolean last, int opcode) {
        return ((headerAndPayloadBytes - LENGTH_BYTES) << 16)
                | (last ? LAST_BIT : 0)
                | (VERSION << 8)
                | (VERSION << 6)
                | opcode;
    }
}
