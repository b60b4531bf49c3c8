package io.lnet.internal.host;

import io.lnet.api.ErrnoException;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.memory.SlabObserver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** The owner's side of a node's memory. Any thread may call. */
public final class RouterMemory implements Memory {
    private static final long PAGE_BYTES = 4096;

    private final Executor background;
    private final Supplier<Arena> arenas;
    private final NodeAllocator nodes;
    private final Queue<Slab> freeing = new ArrayDeque<>();
    private final List<SlabObserver> observers = new CopyOnWriteArrayList<>();
    private final Set<Slab> live = new LinkedHashSet<>();
    private final Set<Slab> announced = new LinkedHashSet<>();
    private final Map<Slab, Arena> arenaOfSlab = new HashMap<>();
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
    public RouterMemory(Executor background) {
        this(background, Arena::ofShared);
    }

    /** Each slab gets a new arena from the supplier, and closes it. */
    public RouterMemory(Executor background, Supplier<Arena> arenas) {
        this(background, arenas, (numaNode, allocation) -> allocation.get());
    }

    public RouterMemory(Executor background, Supplier<Arena> arenas, NodeAllocator nodes) {
        this.nodes = nodes;
        this.background = background;
        this.arenas = arenas;
    }

    @Override
    public CompletableFuture<Slab> allocateForPayloads(long bytes) {
        return allocateForPayloads(bytes, -1);
    }

    /** On that NUMA node, if it has room. */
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

    @Override
    public long poolBytes() {
        return poolBytes;
    }

    @Override
    public synchronized long payloadBytes() {
        return announced.stream().mapToLong(slab -> slab.memory().byteSize()).sum();
    }

    public void poolBytes(long bytes) {
        poolBytes = bytes;
    }

    @Override
    public Slab allocate(long bytes) {
        Arena arena = arenas.get();
        MemorySegment memory = arena.allocate(bytes, PAGE_BYTES);
        synchronized (this) {
            int id = usedIds.nextClearBit(0);
            usedIds.set(id);
            Slab slab = new Slab(id, memory);
            arenaOfSlab.put(slab, arena);
            live.add(slab);
            return slab;
        }
    }

    @Override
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
            Arena arena;
            synchronized (this) {
                slab = freeing.element();
                arena = Objects.requireNonNull(arenaOfSlab.remove(slab));
            }
            boolean more;
            try {
                observers.forEach(observer -> observer.freed(slab));
                arena.close();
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

    @Override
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

    @Override
    public void removeObserver(SlabObserver observer) {
        observers.remove(observer);
    }

    private synchronized List<Slab> copyOf(Set<Slab> slabs) {
        return new ArrayList<>(slabs);
    }
}
