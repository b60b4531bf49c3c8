package io.lnet.testkit.traffic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.lnet.internal.endpoint.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The bytes of a message. They depend on its tag and their place, so that stale or misplaced ones do not match. */
final class Payloads {
    static final int INTACT = -1;

    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Payloads() {}

    static void fill(Buffer buffer, int length, long tag) {
        MemorySegment memory = buffer.memory();
        long key = scramble(tag);
        int at = 0;
        for (; at + Long.BYTES <= length; at += Long.BYTES) {
            memory.set(WORD, at, word(key, at));
        }
        for (; at < length; at++) {
            memory.set(JAVA_BYTE, at, byteAt(key, at));
        }
    }

    /** The place of the first wrong byte, or {@link #INTACT}. */
    static int firstMismatch(Buffer buffer, int length, long tag) {
        MemorySegment memory = buffer.memory();
        long key = scramble(tag);
        int at = 0;
        while (at + Long.BYTES <= length && memory.get(WORD, at) == word(key, at)) {
            at += Long.BYTES;
        }
        for (; at < length; at++) {
            if (memory.get(JAVA_BYTE, at) != byteAt(key, at)) {
                return at;
            }
        }
        return INTACT;
    }

    /** A PUT's header data, which ties its length to its tag. */
    static long seal(long tag, int length) {
        return scramble(tag) + length;
    }

    static long scramble(long value) {
        long mixed = (value ^ value >>> 32) * GOLDEN_RATIO;
        mixed = (mixed ^ mixed >>> 29) * GOLDEN_RATIO;
        return mixed ^ mixed >>> 32;
    }

    private static long word(long key, int at) {
        long mixed = (key + at) * GOLDEN_RATIO;
        return mixed ^ mixed >>> 32;
    }

    private static byte byteAt(long key, int at) {
        int within = at % Long.BYTES;
        return (byte) (word(key, at - within) >>> (within * Byte.SIZE));
    }
}
