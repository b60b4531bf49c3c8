package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.LogLimiter;
import io.lnet.api.admin.Credits;
import io.lnet.api.io.EventLoop;
import io.lnet.api.memory.Buffer;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.router.table.CreditQueue;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One loop's buffers of one size. A credit is the right to a buffer; the memory behind it is made on demand, a slab at a
 * time and off the loop. The buffer used last is handed out first, while it is still in the cache.
 */
final class BufferPool {
    private static final Logger LOG = LoggerFactory.getLogger(BufferPool.class);

    private final Memory memory;
    private final EventLoop loop;
    private final int bufferBytes;
    private final int buffersPerSlab;
    private final CreditQueue credits;
    private final Rations rations;
    private final ArrayDeque<Buffer> free = new ArrayDeque<>();
    private final ArrayDeque<Transit> awaitingMemory = new ArrayDeque<>();
    private final LogLimiter failureLog = new LogLimiter();
    private int allocated;
    private boolean growing;

    BufferPool(Memory memory, EventLoop loop, int bufferBytes, int buffersPerSlab, int capacity) {
        this.memory = memory;
        this.loop = loop;
        this.bufferBytes = bufferBytes;
        this.buffersPerSlab = buffersPerSlab;
        this.credits = new CreditQueue(capacity);
        this.rations = new Rations(credits);
    }

    Rations rations() {
        return rations;
    }

    boolean takeCredit(Transit message) {
        return credits.take(message, false);
    }

    /** Gives a message with a credit its buffer, or returns false and grants it later: with a buffer, or with ENOMEM. */
    boolean fill(Transit message) {
        message.buffer = bufferBytes == 0 ? Buffer.EMPTY : free.pollLast();
        if (message.buffer != null) {
            return true;
        }
        awaitingMemory.addLast(message);
        grow();
        return false;
    }

    /** Returns a credit, and its buffer if it got one. */
    void giveBack(@Nullable Buffer buffer) {
        if (buffer != null && bufferBytes > 0) {
            offer(buffer);
        }
        credits.giveBack();
    }

    /** Memory that it has already made is kept. */
    void resize(int capacity) {
        credits.resize(capacity);
    }

    Credits snapshot() {
        return credits.snapshot();
    }

    private void offer(Buffer buffer) {
        Transit message = awaitingMemory.pollFirst();
        if (message == null) {
            free.addLast(buffer);
        } else {
            message.buffer = buffer;
            message.granted();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void grow() {
        if (growing || allocated >= credits.max()) {
            return;
        }
        growing = true;
        int count = Math.min(buffersPerSlab, credits.max() - allocated);
        memory.allocateForPayloads((long) count * bufferBytes)
                .whenComplete((slab, failure) -> loop.execute(() -> {
                    growing = false;
                    if (failure == null) {
                        grown(slab, count);
                    } else {
                        cannotGrow(failure);
                    }
                }));
    }

    private void grown(Slab slab, int count) {
        allocated += count;
        for (int i = 0; i < count; i++) {
            offer(new Buffer(slab, (long) i * bufferBytes, bufferBytes));
        }
        if (!awaitingMemory.isEmpty()) {
            grow();
        }
    }

    /** With some buffers the waiters get their turn; with none they would wait for ever. */
    private void cannotGrow(Throwable failure) {
        if (failureLog.allows(loop.nowNs())) {
            LOG.error(
                    "No memory for more than {} router buffers of {} bytes on this loop; lower the 'buffers' counts: {}{}",
                    allocated,
                    bufferBytes,
                    failure.getMessage(),
                    failureLog.suppressedNote());
        }
        while (allocated == 0 && !awaitingMemory.isEmpty()) {
            Transit message = awaitingMemory.removeFirst();
            message.errno = Errno.ENOMEM;
            message.granted();
        }
    }
}
