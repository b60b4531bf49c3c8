package io.lnet.router.forward;

import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.memory.Buffer;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The idle buffers of one pool. Memory is made on demand, a slab at a time and off the loop, and is kept. The buffer used
 * last is handed out first, while it is still in the cache.
 */
final class BufferStock {
    private static final Logger LOG = LoggerFactory.getLogger(BufferStock.class);

    /** A host that has just refused memory is not pressed for more. */
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(10);

    private final BufferSize size;
    private final Memory memory;
    private final EventLoop loop;
    private final Runnable onChange;
    private final ArrayDeque<Buffer> idle = new ArrayDeque<>();
    private final LogLimiter failureLog = new LogLimiter();
    private int allocated;
    private boolean growing;
    private boolean refused;
    private long retryAtNs;

    /** The task runs on the loop whenever an attempt to grow has ended. */
    BufferStock(BufferSize size, Memory memory, EventLoop loop, Runnable onChange) {
        this.size = size;
        this.memory = memory;
        this.loop = loop;
        this.onChange = onChange;
    }

    boolean isEmpty() {
        return size != BufferSize.TINY && idle.isEmpty();
    }

    /** It must not be empty. */
    Buffer take() {
        return size == BufferSize.TINY ? Buffer.EMPTY : idle.removeLast();
    }

    void giveBack(Buffer buffer) {
        if (size != BufferSize.TINY) {
            idle.addLast(buffer);
        }
    }

    /** How many of the wanted buffers there can be: once the host has refused memory, only those that it gave. */
    int obtainable(int wanted) {
        return refused ? Math.min(wanted, allocated) : wanted;
    }

    /** Whether the host has just refused even the first slab. */
    boolean isHopeless() {
        return refused && allocated == 0 && !growing;
    }

    /** Asks again for what the host refused: now and then, or at once if it gave nothing. */
    void retry(int wanted) {
        if (refused && (allocated == 0 || loop.nowNs() >= retryAtNs)) {
            allocate(wanted);
        }
    }

    void growTowards(int wanted) {
        if (!refused) {
            allocate(wanted);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void allocate(int wanted) {
        if (growing || allocated >= wanted) {
            return;
        }
        growing = true;
        int count = Math.min(size.perSlab, wanted - allocated);
        memory.allocateForPayloads((long) count * size.bytes)
                .whenComplete((slab, failure) -> loop.execute(() -> {
                    growing = false;
                    refused = failure != null;
                    if (failure == null) {
                        grown(slab, count);
                    } else {
                        cannotGrow(failure);
                    }
                    onChange.run();
                }));
    }

    private void grown(Slab slab, int count) {
        allocated += count;
        for (int i = 0; i < count; i++) {
            idle.addLast(new Buffer(slab, (long) i * size.bytes, size.bytes));
        }
    }

    private void cannotGrow(Throwable failure) {
        retryAtNs = loop.nowNs() + RETRY_NS;
        if (failureLog.allows(loop.nowNs())) {
            LOG.error(
                    "No memory for more than {} router buffers of {} bytes; lower the 'buffers' counts: {}{}",
                    allocated,
                    size.bytes,
                    failure.getMessage(),
                    failureLog.suppressedNote());
        }
    }
}
