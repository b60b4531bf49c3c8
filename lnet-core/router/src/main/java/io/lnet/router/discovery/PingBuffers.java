package io.lnet.router.discovery;

import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.internal.endpoint.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Memory for pings and pushes, apart from the pools so that a busy router still answers. Any loop may call. */
final class PingBuffers {
    private static final int PER_SLAB = 32;

    /** Pings to dead nodes keep their buffers for long, and must not take the last. */
    private static final int KEPT_FOR_ANSWERS = PER_SLAB / 2;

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

    /** Room for the largest ping buffer, or null if the host has no memory. It leaves enough for answering pings. */
    @Nullable
    Buffer take() {
        return takeLeaving(KEPT_FOR_ANSWERS);
    }

    /** Like {@link #take}, with a copy of the image, so that it can change while this one is being sent. */
    @Nullable
    Buffer takeWith(byte[] image) {
        return filled(take(), image);
    }

    @Nullable
    Buffer takeForAnswer(byte[] image) {
        return filled(takeLeaving(0), image);
    }

    synchronized void giveBack(Buffer buffer) {
        if (slabs.contains(buffer.slab())) {
            free.addLast(new Buffer(buffer.slab(), buffer.offset(), bytes));
        }
    }

    private synchronized @Nullable Buffer takeLeaving(int kept) {
        if (free.size() <= kept) {
            grow();
        }
        return free.size() > kept ? free.removeLast() : null;
    }

    private void grow() {
        try {
            Slab slab = memory.allocate((long) PER_SLAB * bytes);
            slabs.add(slab);
            for (int i = 0; i < PER_SLAB; i++) {
                free.addLast(new Buffer(slab, (long) i * bytes, bytes));
            }
        } catch (OutOfMemoryError refused) {
            // The ping that needed it fails with ENOMEM.
        }
    }

    private static @Nullable Buffer filled(@Nullable Buffer room, byte[] image) {
        if (room == null) {
            return null;
        }
        Buffer copy = new Buffer(room.slab(), room.offset(), image.length);
        copy.memory().copyFrom(MemorySegment.ofArray(image));
        return copy;
    }
}
