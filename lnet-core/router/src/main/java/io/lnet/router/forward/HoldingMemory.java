package io.lnet.router.forward;

import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Memory for messages that have arrived whole and must wait, so that they keep no scarce buffer of a pool. It is made on demand and
 * freed when its messages have ended. Only its loop may call.
 */
final class HoldingMemory {
    /** For all loops together. */
    private static final long LIMIT_BYTES = 512L << 20;

    /** What the smallest message counts as, which bounds their number too. */
    private static final int LEAST_BYTES = 4096;

    private static final int CHUNK_BYTES = 64 * 1024;

    private final RouterLoop loop;
    private final Memory memory;
    private final AtomicLong nodeBytes;
    private @Nullable Chunk filling;

    private final class Chunk implements Transit.Owner {
        final Slab slab;
        int usedBytes;
        int messages;

        Chunk(Slab slab) {
            this.slab = slab;
        }

        @Override
        public void released(Transit message) {
            if (--messages == 0) {
                filling = equals(filling) ? null : filling;
                nodeBytes.addAndGet(-slab.memory().byteSize());
                memory.free(slab);
            }
        }
    }

    HoldingMemory(RouterLoop loop, Memory memory, @Nullable HoldingMemory ofAnotherLoop) {
        this.loop = loop;
        this.memory = memory;
        nodeBytes = ofAnotherLoop == null ? new AtomicLong() : ofAnotherLoop.nodeBytes;
    }

    long freeBytes() {
        return LIMIT_BYTES - nodeBytes.get();
    }

    /** Lets a message wait, or returns false if there is no room. It keeps its buffer while its pool has plenty, which spares a copy. */
    boolean take(Transit message) {
        return loop.cacheFor(message).hasPlenty() || moveOutOfPool(message, LIMIT_BYTES);
    }

    /** Like {@link #take}, for a message that will probably be dropped. Those get no buffer, and only half of the room. */
    boolean takeSuspect(Transit message) {
        return moveOutOfPool(message, LIMIT_BYTES / 2);
    }

    private boolean moveOutOfPool(Transit message, long limitBytes) {
        if (message.buffer == null) {
            return true;
        }
        int bytes = Math.max(LEAST_BYTES, message.length);
        Chunk chunk = filling != null && filling.slab.contains(filling.usedBytes, bytes)
                ? filling
                : newChunk(Math.max(CHUNK_BYTES, bytes), limitBytes);
        if (chunk == null) {
            return false;
        }
        message.leavePipe();
        MemorySegment.copy(message.slab.memory(), message.offset, chunk.slab.memory(), chunk.usedBytes, message.length);
        returnBuffer(message);
        message.lend(chunk, chunk.slab, chunk.usedBytes, message.length);
        chunk.usedBytes += bytes;
        chunk.messages++;
        filling = chunk.slab.contains(chunk.usedBytes, LEAST_BYTES) ? chunk : filling;
        return true;
    }

    private @Nullable Chunk newChunk(int bytes, long limitBytes) {
        if (nodeBytes.get() + bytes > limitBytes) {
            return null;
        }
        try {
            Chunk chunk = new Chunk(memory.allocate(bytes));
            nodeBytes.addAndGet(bytes);
            return chunk;
        } catch (OutOfMemoryError refused) {
            return null;
        }
    }

    /** A buffer goes back with a message that ends, which may have to visit the pool's loop. */
    private void returnBuffer(Transit message) {
        Transit carrier = loop.newMessage();
        message.handBufferTo(carrier);
        loop.end(carrier);
    }
}
