package io.lnet.selftest.lst;

import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.selftest.BulkCheck;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** What a bulk holds: one word over and over, in its sender's byte order. Bytes past the last whole word are not checked. */
final class BulkPattern {
    private static final long WORD = 0xEEB0_EEB1_EEB2_EEB3L;
    private static final byte POISON = (byte) 0xBE;

    private BulkPattern() {}

    /** The full pattern, which satisfies every check. */
    static void fill(Buffer source) {
        MemorySegment memory = source.memory();
        long word = inOrder(Frame.OWN_ORDER);
        for (long at = 0; at < source.length(); at += Long.BYTES) {
            memory.set(ValueLayout.JAVA_LONG_UNALIGNED, at, word);
        }
    }

    /** Spoils what will be checked, so that an earlier transfer's data cannot pass for this one's. */
    static void poison(Buffer sink, BulkCheck check) {
        if (check == BulkCheck.FULL) {
            sink.memory().fill(POISON);
        } else if (check == BulkCheck.SIMPLE) {
            MemorySegment words = wordsOf(sink);
            for (long page = 0; page < words.byteSize(); page += Wire.PAGE_BYTES) {
                words.set(ValueLayout.JAVA_LONG_UNALIGNED, page, ~WORD);
                words.set(ValueLayout.JAVA_LONG_UNALIGNED, lastWord(words, page), ~WORD);
            }
        }
    }

    static boolean isIntact(Buffer sink, BulkCheck check, ByteOrder order) {
        MemorySegment words = wordsOf(sink);
        long length = words.byteSize();
        long word = inOrder(order);
        if (check == BulkCheck.NONE || length == 0) {
            return true;
        }
        if (check == BulkCheck.FULL) {
            // The first word is right, and each of the others equals the one before it.
            return words.get(ValueLayout.JAVA_LONG_UNALIGNED, 0) == word
                    && MemorySegment.mismatch(words, 0, length - Long.BYTES, words, Long.BYTES, length) < 0;
        }
        for (long page = 0; page < length; page += Wire.PAGE_BYTES) {
            if (words.get(ValueLayout.JAVA_LONG_UNALIGNED, page) != word
                    || words.get(ValueLayout.JAVA_LONG_UNALIGNED, lastWord(words, page)) != word) {
                return false;
            }
        }
        return true;
    }

    private static long inOrder(ByteOrder order) {
        return order.equals(ByteOrder.nativeOrder()) ? WORD : Long.reverseBytes(WORD);
    }

    private static MemorySegment wordsOf(Buffer sink) {
        return sink.memory().asSlice(0, sink.length() - sink.length() % Long.BYTES);
    }

    private static long lastWord(MemorySegment words, long page) {
        return Math.min(page + Wire.PAGE_BYTES, words.byteSize()) - Long.BYTES;
    }
}
