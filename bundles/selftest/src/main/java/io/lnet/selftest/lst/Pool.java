package io.lnet.selftest.lst;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.internal.endpoint.Buffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A limited number of buffers of one size. Its memory is taken on demand, and goes back once it has lain idle. */
final class Pool {
    private static final int MIN_SLAB_BYTES = 256 << 10;
    private static final long LINGER_NS = TimeUnit.SECONDS.toNanos(10);

    private final EventLoop loop;
    private final Memory memory;
    private final int bufferBytes;
    private final int limit;
    private final Timer idleTimer;
    private final SequencedSet<Consumer<Buffer>> waiters = new LinkedHashSet<>();
    private final List<Slab> slabs = new ArrayList<>();
    private final Deque<Buffer> free = new ArrayDeque<>();
    private int lent;
    private boolean serving;
    private boolean closed;

    Pool(EventLoop loop, Memory memory, int bufferBytes, int limit) {
        this.loop = loop;
        this.memory = memory;
        this.bufferBytes = bufferBytes;
        this.limit = limit;
        this.idleTimer = loop.newTimer(this::freeIfIdle);
    }

    int bufferBytes() {
        return bufferBytes;
    }

    /** Gives null at the limit. Any thread may call. */
    synchronized @Nullable Buffer tryTake() {
        if (lent == limit) {
            return null;
        }
        if (free.isEmpty()) {
            int slabBytes = Math.max(bufferBytes, MIN_SLAB_BYTES);
            Slab slab = memory.allocate(slabBytes);
            slabs.add(slab);
            for (long offset = 0; offset + bufferBytes <= slabBytes; offset += bufferBytes) {
                free.add(new Buffer(slab, offset, bufferBytes));
            }
        }
        lent++;
        return free.pop();
    }

    /** Hands out a buffer now, or in turn when one is free. */
    void request(Consumer<Buffer> waiter) {
        waiters.add(waiter);
        serveWaiters();
    }

    void withdraw(Consumer<Buffer> waiter) {
        waiters.remove(waiter);
    }

    /** Takes a buffer back, or any beginning of it. */
    void giveBack(Buffer buffer) {
        synchronized (this) {
            lent--;
            free.push(new Buffer(buffer.slab(), buffer.offset(), bufferBytes));
        }
        serveWaiters();
        if (closed) {
            freeIfIdle();
        } else {
            idleTimer.scheduleAt(loop.nowNs() + LINGER_NS);
        }
    }

    /** From now on the memory goes as soon as every buffer is back. */
    void close() {
        closed = true;
        idleTimer.cancel();
        freeIfIdle();
    }

    /** A waiter may give its buffer straight back, which must not recurse through all the others. */
    private void serveWaiters() {
        if (serving) {
            return;
        }
        serving = true;
        try {
            while (!waiters.isEmpty()) {
                Buffer buffer = tryTake();
                if (buffer == null) {
                    return;
                }
                waiters.removeFirst().accept(buffer);
            }
        } finally {
            serving = false;
        }
    }

    private synchronized void freeIfIdle() {
        if (lent == 0) {
            slabs.forEach(memory::free);
            slabs.clear();
            free.clear();
        }
    }
}
