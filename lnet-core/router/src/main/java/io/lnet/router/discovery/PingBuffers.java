package io.lnet.router.discovery;

import io.lnet.api.memory.Buffer;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;

/** Memory for pings and pushes, apart from the pools so that a busy router still answers. Any loop may call. */
final class PingBuffers {
    private static final int PER_SLAB = 32;

    private final Memory memory;
    private final Set<Slab> slabs = new HashSet<>();
    private int bytes;
    private final ArrayDeque<Buffer> free = new ArrayDeque<>();

    PingBuffers(Memory memory, int bytes) {
        this.memory = memory;
        this.bytes = bytes;
    }

    /** Smaller buffers are not used again. */
    synchronized void growTo(int larger) {
        if (larger > bytes) {
            bytes = larger;
            slabs.clear();
            free.clear();
        }
    }

    /** Room for the largest ping buffer. */
    synchronized Buffer take() {
        if (free.isEmpty()) {
            Slab slab = memory.allocate((long) PER_SLAB * bytes);
            slabs.add(slab);
            for (int i = 0; i < PER_SLAB; i++) {
                free.addLast(new Buffer(slab, (long) i * bytes, bytes));
            }
        }
        return free.removeLast();
    }

    /** A copy of the image, so that it can change while this one is being sent. */
    Buffer takeWith(byte[] image) {
        Buffer room = take();
        Buffer copy = new Buffer(room.slab(), room.offset(), image.length);
        copy.memory().copyFrom(MemorySegment.ofArray(image));
        return copy;
    }

    synchronized void giveBack(Buffer buffer) {
        if (slabs.contains(buffer.slab())) {
            free.addLast(new Buffer(buffer.slab(), buffer.offset(), bytes));
        }
    }
}
