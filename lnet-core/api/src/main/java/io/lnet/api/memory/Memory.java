package io.lnet.api.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** A node's off-heap memory. It belongs to the router, so a slab outlives the LND that asked for it. Any thread may call. */
public final class Memory {
    private static final long PAGE_BYTES = 4096;

    private final Executor background;
    private final Supplier<Arena> arenas;
    private final List<SlabObserver> observers = new CopyOnWriteArrayList<>();
    private final Set<Slab> live = new LinkedHashSet<>();
    private final Set<Slab> announced = new LinkedHashSet<>();
    private final BitSet usedIds = new BitSet();

    /** The executor runs one task at a time, off the loops. */
    @SuppressWarnings("MustBeClosedChecker") // Each slab owns its arena.
    public Memory(Executor background) {
        this(background, Arena::ofShared);
    }

    /** Each slab gets a new arena from the supplier, and closes it. */
    public Memory(Executor background, Supplier<Arena> arenas) {
        this.background = background;
        this.arenas = arenas;
    }

    /** Zeroed memory for payloads, made and announced to the observers off the loops. */
    public CompletableFuture<Slab> allocateForPayloads(long bytes) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Slab slab = allocate(bytes);
                    synchronized (this) {
                        announced.add(slab);
                    }
                    observers.forEach(observer -> observer.allocated(slab));
                    return slab;
                },
                background);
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
        }
        background.execute(() -> {
            observers.forEach(observer -> observer.freed(slab));
            slab.close();
            synchronized (this) {
                announced.remove(slab);
                usedIds.clear(slab.id());
            }
        });
    }

    /** Frees what is left, once the loops have stopped. */
    public void freeAll() {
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
                    observer.allocated(slab);
                }
            }
        });
    }

    public void removeObserver(SlabObserver observer) {
        observers.remove(observer);
    }

    private synchronized List<Slab> copyOf(Set<Slab> slabs) {
        return new ArrayList<>(slabs);
    }
}
