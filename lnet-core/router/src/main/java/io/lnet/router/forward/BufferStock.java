package io.lnet.router.forward;

import io.lnet.api.LogLimiter;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.memory.Slab;
import io.lnet.internal.host.RouterMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The idle buffers of one pool. Memory is made on demand, a slab at a time and off the loop, on the NUMA node of the loop
 * that needs it, and is kept.
 */
final class BufferStock {
    private static final Logger LOG = LoggerFactory.getLogger(BufferStock.class);

    /** A host that has just refused memory is not pressed for more. */
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(10);

    /** While fewer are idle, the stock grows rather than go on handing one sender's buffers to another. */
    private static final int ENOUGH_IDLE = 64;

    private final BufferSize size;
    private final RouterMemory memory;
    private final EventLoop loop;
    private final Runnable onChange;
    private final List<IdleBuffers> idleByNode = new ArrayList<>();
    private final LogLimiter failureLog = new LogLimiter();
    private int allocated;
    private int idle;
    private boolean growing;
    private boolean refused;
    private long retryAtNs;

    /** The task runs on the loop whenever an attempt to grow has ended. */
    BufferStock(BufferSize size, RouterMemory memory, EventLoop loop, Runnable onChange) {
        this.size = size;
        this.memory = memory;
        this.loop = loop;
        this.onChange = onChange;
    }

    boolean isEmpty() {
        return size != BufferSize.TINY && idle == 0;
    }

    /** It must not be empty. If it has no buffer that suits, it gives another, and grows towards the wanted size. */
    PoolBuffer take(Nid sender, int numaNode, int wanted) {
        if (size == BufferSize.TINY) {
            return PoolBuffer.EMPTY;
        }
        idle--;
        IdleBuffers near = idleOn(numaNode);
        PoolBuffer buffer = near.takeFor(sender);
        if (buffer == null && near.size() < ENOUGH_IDLE) {
            growTowards(wanted, numaNode);
        }
        buffer = buffer == null ? near.takeAny() : buffer;
        for (int i = 0; buffer == null; i++) {
            IdleBuffers far = idleByNode.get(i);
            buffer = far.takeFor(sender);
            buffer = buffer == null ? far.takeAny() : buffer;
        }
        return buffer;
    }

    void giveBack(PoolBuffer buffer) {
        if (size != BufferSize.TINY) {
            idle++;
            idleOn(buffer.numaNode).add(buffer);
        }
    }

    private IdleBuffers idleOn(int numaNode) {
        int index = Math.max(0, numaNode);
        while (idleByNode.size() <= index) {
            idleByNode.add(new IdleBuffers());
        }
        return idleByNode.get(index);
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
    void retry(int wanted, int numaNode) {
        if (refused && (allocated == 0 || loop.nowNs() >= retryAtNs)) {
            allocate(wanted, numaNode);
        }
    }

    void growTowards(int wanted, int numaNode) {
        if (!refused) {
            allocate(wanted, numaNode);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void allocate(int wanted, int numaNode) {
        if (growing || allocated >= wanted) {
            return;
        }
        growing = true;
        int count = Math.min(size.perSlab, wanted - allocated);
        memory.allocateForPayloads((long) count * size.bytes, numaNode)
                .whenComplete((slab, failure) -> loop.execute(() -> {
                    growing = false;
                    refused = failure != null;
                    if (failure == null) {
                        grown(slab, count, numaNode);
                    } else {
                        cannotGrow(failure);
                    }
                    onChange.run();
                }));
    }

    private void grown(Slab slab, int count, int numaNode) {
        allocated += count;
        for (int i = 0; i < count; i++) {
            giveBack(new PoolBuffer(slab, (long) i * size.bytes, numaNode));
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
