package io.lnet.testkit.invariants;

import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Buffers for checked traffic. A payload is a stretch of one random tape, at a place that its key picks. No buffer is used
 * twice: one that comes back is overwritten, so that a late read shows as corruption and a late write can be found.
 */
final class Payloads {
    private static final int PLACES = 1 << 20;
    private static final int GUARD_BYTES = 8;
    private static final int SLAB_BYTES = 2 * Header.MTU;
    private static final byte POISON = (byte) 0xDE;
    private static final MemorySegment TAPE = MemorySegment.ofArray(Bytes.pattern(PLACES + Header.MTU));
    private static final MemorySegment POISONED =
            MemorySegment.ofArray(new byte[Header.MTU + GUARD_BYTES]).fill(POISON);

    private final Memory memory;
    private final List<Buffer> retired = new ArrayList<>();
    private Slab slab = Slab.EMPTY;
    private long used;

    Payloads(Memory memory) {
        this.memory = memory;
    }

    Buffer blank(int length) {
        if (used + length + GUARD_BYTES > slab.memory().byteSize()) {
            slab = memory.allocate(SLAB_BYTES);
            used = 0;
        }
        Buffer buffer = new Buffer(slab, used, length);
        MemorySegment.copy(POISONED, 0, slab.memory(), used, (long) length + GUARD_BYTES);
        used += length + GUARD_BYTES;
        return buffer;
    }

    Buffer filled(long key, int length) {
        Buffer buffer = blank(length);
        MemorySegment.copy(TAPE, placeOf(key), slab.memory(), buffer.offset(), length);
        return buffer;
    }

    /** The first wrong byte, or -1. */
    static long mismatch(long key, Buffer buffer) {
        return buffer.memory().mismatch(TAPE.asSlice(placeOf(key), buffer.length()));
    }

    void retire(Buffer buffer) {
        MemorySegment.copy(POISONED, 0, buffer.slab().memory(), buffer.offset(), buffer.length());
        retired.add(buffer);
    }

    /** Whether a buffer was written after it came back, or past its end. */
    boolean sawStrayWrite() {
        for (Buffer buffer : retired) {
            long bytes = (long) buffer.length() + GUARD_BYTES;
            if (buffer.slab().memory().asSlice(buffer.offset(), bytes).mismatch(POISONED.asSlice(0, bytes)) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static int placeOf(long key) {
        return new SplittableRandom(key).nextInt(PLACES);
    }
}
