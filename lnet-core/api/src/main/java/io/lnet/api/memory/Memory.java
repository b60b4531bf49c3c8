package io.lnet.api.memory;

import io.lnet.api.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** A node's off-heap memory. It belongs to the router, so a slab outlives the LND that asked for it. Any thread may call. */
public final class Memory {
    private static final long PAGE_BYTES = 4096;

    private final Executor background;
    private final Supplier<Arena> arenas;
    private final NodeAllocator nodes;
    private final Queue<Slab> freeing = new ArrayDeque<>();
    private final List<SlabObserver> observers = new CopyOnWriteArrayList<>();
    private final Set<Slab> live = new LinkedHashSet<>();
    private final Set<Slab> announced = new LinkedHashSet<>();
    private final BitSet usedIds = new BitSet();
    private volatile long poolBytes;
    private boolean freesAll;

    /** Runs an allocation so that its pages come from one NUMA node. */
    public interface NodeAllocator {
        /** The node is -1 for any. */
        Slab allocateOn(int numaNode, Supplier<Slab> allocation);
    }

    /** The executor runs one task at a time, off the loops. */
    @SuppressWarnings("MustBeClosedChecker") // Each slab owns its arena.
    public Memory(Executor background) {
        this(background, Arena::ofShared);
    }

    /** Each slab gets a new arena from the supplier, and closes it. */
    public Memory(Executor background, Supplier<Arena> arenas) {
        this(background, arenas, (numaNode, allocation) -> allocation.get());
    }

    public Memory(Executor background, Supplier<Arena> arenas, NodeAllocator nodes) {
        this.nodes = nodes;
        this.background = background;
        this.arenas = arenas;
    }

    /** Zeroed memory for payloads, made and announced to the observers off the loops. It fails if one of them refuses it. */
    public CompletableFuture<Slab> allocateForPayloads(long bytes) {
        return allocateForPayloads(bytes, -1);
    }

    /** The same, on that NUMA node if it has room. */
    public CompletableFuture<Slab> allocateForPayloads(long bytes, int numaNode) {
        return CompletableFuture.supplyAsync(
                () -> announce(nodes.allocateOn(numaNode, () -> allocate(bytes))), background);
    }

    private Slab announce(Slab slab) {
        try {
            for (SlabObserver observer : observers) {
                observer.allocated(slab);
            }
        } catch (ErrnoException e) {
            free(slab);
            throw new CompletionException(e);
        }
        synchronized (this) {
            announced.add(slab);
        }
        return slab;
    }

    /** What the router's pools may grow to, so that a device can tell how much it will have to pin. */
    public long poolBytes() {
        return poolBytes;
    }

    /** The size of the slabs for payloads that exist now. */
    public synchronized long payloadBytes() {
        return announced.stream().mapToLong(slab -> slab.memory().byteSize()).sum();
    }

    public void poolBytes(long bytes) {
        poolBytes = bytes;
    }

    /** Zeroed memory at once, for small needs such as frame headers. A device registers it on first use. */
    public Slab allocate(long bytes) {
        Arena arena = arenas.get();
        MemorySegment memory = arena.allocate(bytes, PAGE_BYTES);
        synchronized (this) {
            int id = usedIds.nextClearBit(0);
            usedIds.set(id);
            Slab slab = new Slab(id, arena, memory);
            live.add(slab);
            return slab;
        }
    }

    /** Frees the slab off the loops. Later access throws instead of corrupting memory. Freeing twice does nothing. */
    public void free(Slab slab) {
        synchronized (this) {
            if (!live.remove(slab)) {
                return;
            }
            freeing.add(slab);
            if (freeing.size() > 1) {
                return;
            }
        }
        background.execute(this::freeNext);
    }

    /** One slab in each task, so that a pool which must grow does not wait for thousands of connections to go. */
    private void freeNext() {
        boolean goesOnHere = true;
        while (goesOnHere) {
            Slab slab;
            synchronized (this) {
                slab = freeing.element();
            }
            boolean more;
            try {
                observers.forEach(observer -> observer.freed(slab));
                slab.close();
            } finally {
                synchronized (this) {
                    announced.remove(slab);
                    usedIds.clear(slab.id());
                    freeing.remove();
                    more = !freeing.isEmpty();
                    goesOnHere = more && freesAll;
                }
                if (more && !goesOnHere) {
                    background.execute(this::freeNext);
                }
            }
        }
    }

    /** Frees what is left, once the loops have stopped. */
    public void freeAll() {
        synchronized (this) {
            freesAll = true;
        }
        copyOf(live).forEach(this::free);
    }

    /** How many slabs have not been freed. */
    public synchronized int liveSlabs() {
        return live.size();
    }

    public void addObserver(SlabObserver observer) {
        observers.add(observer);
        List<Slab> existing = copyOf(announced);
        background.execute(() -> {
            for (Slab slab : existing) {
                if (observers.contains(observer) && slab.memory().scope().isAlive()) {
                    offer(observer, slab);
                }
            }
        });
    }

    private static void offer(SlabObserver observer, Slab slabInUse) {
        try {
            observer.allocated(slabInUse);
        } catch (ErrnoException expected) {
            // It is too late to refuse, and the observer tries again at the slab's first use.
        }
    }

    public void removeObserver(SlabObserver observer) {
        observers.remove(observer);
    }

    private synchronized List<Slab> copyOf(Set<Slab> slabs) {
        return new ArrayList<>(slabs);
    }
}
