package io.lnet.testkit.sim;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Arenas that cost next to nothing, for many short simulations on one thread. Memory that is freed goes to the next slab
 * of its size, and access through the old slab still throws. Large slabs are not zeroed: they hold only payloads.
 */
@SuppressWarnings("MustBeClosedChecker") // Each arena closes with the object that holds it.
public final class RecycledMemory implements Supplier<Arena>, AutoCloseable {
    private static final long PAGE_BYTES = 4096;
    private static final long LARGEST_ZEROED_BYTES = 512 * 1024;

    private final Arena source = Arena.ofConfined();
    private final Map<Long, Deque<MemorySegment>> freeBySize = new HashMap<>();

    @Override
    public Arena get() {
        return new Loan();
    }

    @Override
    public void close() {
        source.close();
    }

    private final class Loan implements Arena {
        private final Arena lifetime = Arena.ofConfined();

        @Override
        @SuppressWarnings("restricted") // The block outlives the loan.
        public MemorySegment allocate(long bytes, long alignment) {
            Deque<MemorySegment> free = freeBySize.computeIfAbsent(bytes, size -> new ArrayDeque<>());
            MemorySegment block = free.isEmpty() ? source.allocate(bytes, PAGE_BYTES) : free.pop();
            if (bytes <= LARGEST_ZEROED_BYTES) {
                block.fill((byte) 0);
            }
            return block.reinterpret(lifetime, closed -> free.push(block));
        }

        @Override
        public MemorySegment.Scope scope() {
            return lifetime.scope();
        }

        @Override
        public void close() {
            lifetime.close();
        }
    }
}
