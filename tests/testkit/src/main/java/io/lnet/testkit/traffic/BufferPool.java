package io.lnet.testkit.traffic;

import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server's buffers of one size, made on demand. Any thread may call. */
final class BufferPool {
    private final Memory memory;
    private final int bufferBytes;
    private final int limit;
    private final List<Slab> slabs = new ArrayList<>();
    private final Deque<Buffer> free = new ArrayDeque<>();
    private int lent;
    private boolean closed;

    BufferPool(Memory memory, int bufferBytes, int limit) {
        this.memory = memory;
        this.bufferBytes = bufferBytes;
        this.limit = limit;
    }

    /** Gives null at the limit, and once closed. */
    synchronized @Nullable Buffer take() {
        if (closed || lent == limit) {
            return null;
        }
        if (free.isEmpty()) {
            Slab slab = memory.allocate(Header.MTU);
            slabs.add(slab);
            for (long offset = 0; offset < Header.MTU; offset += bufferBytes) {
                free.add(new Buffer(slab, offset, bufferBytes));
            }
        }
        lent++;
        return free.pop();
    }

    synchronized void giveBack(Buffer buffer) {
        lent--;
        free.push(buffer);
        freeIfDone();
    }

    /** The memory goes once every buffer is back. */
    synchronized void close() {
        closed = true;
        freeIfDone();
    }

    private void freeIfDone() {
        if (closed && lent == 0) {
            slabs.forEach(memory::free);
            slabs.clear();
        }
    }
}
