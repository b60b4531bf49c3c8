package io.lnet.rdmacore;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.LogLimiter;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.memory.SlabObserver;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A protection domain with one node's slabs registered in it, shared by its NIs on one adapter. Any thread may call. */
final class Domain implements SlabObserver {
    private static final Logger LOG = LoggerFactory.getLogger(Domain.class);
    private static final Map<Owner, Domain> SHARED = new HashMap<>();

    /**
     * A slab's registration, which allows no remote access.
     *
     * @param errno 0, or EAGAIN if the slab is not registered, or EINVAL if it is gone
     */
    record Region(Slab slab, long pointer, int localKey, int errno) {
        private static final Region GONE = new Region(Slab.EMPTY, 0, 0, Errno.EINVAL);
        private static final Region ABSENT = new Region(Slab.EMPTY, 0, 0, Errno.EAGAIN);
    }

    private record Owner(Adapter adapter, Memory memory, boolean windowsAllowed) {}

    final Adapter adapter;
    final long pointer;

    /** Whether windows can be bound to the regions. It does not say that they work. */
    final boolean bindable;

    private final Owner owner;
    private final Set<KeyTable> keyTables = ConcurrentHashMap.newKeySet();

    /** The slabs that have had keys. Those of a connection's receives never do, so freeing them looks at no key. */
    private final Set<Slab> keyed = ConcurrentHashMap.newKeySet();

    private final LogLimiter logLimiter = new LogLimiter();

    /** By slab id. Entries are immutable, and written under the lock. */
    private volatile @Nullable Region[] regions = new Region[64];

    private int users;
    private long freeing;
    private volatile boolean closed;

    private Domain(Owner owner) throws ErrnoException {
        this.owner = owner;
        adapter = owner.adapter();
        bindable = owner.windowsAllowed() && adapter.listsWindows;
        pointer = Native.create("allocate a protection domain", adapter.library.allocPd, adapter.context);
    }

    /** The caller releases the result, and the adapter after it. */
    static Domain acquire(Adapter adapter, Memory memory, boolean windowsAllowed)
            throws ErrnoException, NiUnavailableException {
        Owner owner = new Owner(adapter, memory, windowsAllowed);
        synchronized (SHARED) {
            Domain domain = SHARED.get(owner);
            if (domain == null) {
                long others = SHARED.keySet().stream()
                        .filter(other -> other.memory().equals(memory))
                        .count();
                Memlock.OF_THIS_PROCESS.checkRoomForAdapter(
                        (int) others + 1, memory.payloadBytes(), memory.poolBytes());
                domain = new Domain(owner);
                memory.addObserver(domain);
                SHARED.put(owner, domain);
            }
            domain.users++;
            return domain;
        }
    }

    void release() {
        synchronized (SHARED) {
            if (--users > 0) {
                return;
            }
            SHARED.remove(owner);
        }
        // In this order no slab is freed while it is still registered.
        close();
        owner.memory().removeObserver(this);
    }

    /** Takes no lock and allocates nothing. The slab is not {@link Slab#EMPTY}. */
    Region regionOf(Slab slab) {
        Region region = entryOf(slab);
        if (region != null && region.slab().equals(slab)) {
            return region;
        }
        return closed || !slab.memory().scope().isAlive() ? Region.GONE : Region.ABSENT;
    }

    void expectKeysTo(Slab slab) {
        if (!keyed.contains(slab)) {
            keyed.add(slab);
        }
    }

    void add(KeyTable table) {
        keyTables.add(table);
    }

    void remove(KeyTable table) {
        keyTables.remove(table);
    }

    /** A pool stops growing while keys and connections still have room. */
    @Override
    public void allocated(Slab slab) throws ErrnoException {
        if (regionOf(slab).errno() == Errno.EAGAIN
                && (!Memlock.OF_THIS_PROCESS.hasRoomFor(slab.memory().byteSize())
                        || register(slab).errno() == Errno.EAGAIN)) {
            throw new ErrnoException(
                    "register them with " + adapter.attributes.name() + "; if the memlock limit is the cause, "
                            + Memlock.REMEDY,
                    Errno.ENOMEM);
        }
    }

    /** Even if its user forgot work or keys, the device must not write to memory that is about to be used for other things. */
    @Override
    public void freed(Slab slab) {
        synchronized (this) {
            Region region = entryOf(slab);
            freeing = region == null ? 0 : region.pointer();
            store(new Region(slab, 0, 0, Errno.EINVAL));
        }
        // Outside the lock, which a key takes while it holds its own.
        if (keyed.remove(slab)) {
            keyTables.forEach(table -> table.killKeysOf(slab));
        }
        finishFreeing();
    }

    private synchronized void finishFreeing() {
        deregister(freeing);
        freeing = 0;
    }

    /** It waits for the device, so it is not for a loop. */
    synchronized Region register(Slab slab) {
        Region known = regionOf(slab);
        if (known.errno() != Errno.EAGAIN) {
            return known;
        }
        MemorySegment memory = slab.memory();
        int access = Abi.IBV_ACCESS_LOCAL_WRITE | (bindable ? Abi.IBV_ACCESS_MW_BIND : 0);
        long mr = adapter.library.register(pointer, memory.address(), memory.byteSize(), access);
        if (mr != 0) {
            store(new Region(slab, mr, Native.intAt(mr + Abi.MR_LKEY), 0));
        } else if (logLimiter.allows(System.nanoTime())) {
            LOG.warn(
                    "{} cannot register {} bytes. If the memlock limit is the cause, {}{}",
                    adapter.attributes.name(),
                    memory.byteSize(),
                    Memlock.REMEDY,
                    logLimiter.suppressedNote());
        }
        return regionOf(slab);
    }

    private @Nullable Region entryOf(Slab slab) {
        @Nullable Region[] table = regions;
        return slab.id() < table.length ? table[slab.id()] : null;
    }

    private void store(Region region) {
        int id = region.slab().id();
        @Nullable Region[] table = id < regions.length ? regions : Arrays.copyOf(regions, 2 * id + 1);
        table[id] = region;
        regions = table;
    }

    private synchronized void close() {
        closed = true;
        finishFreeing();
        for (Region region : regions) {
            if (region != null) {
                deregister(region.pointer());
            }
        }
        regions = new Region[0];
        warnIfFailed("a protection domain", Native.call(adapter.library.deallocPd, pointer));
    }

    private void deregister(long mr) {
        if (mr != 0) {
            warnIfFailed("a registration", Native.call(adapter.library.deregMr, mr));
        }
    }

    /** Takes the result of a libibverbs call that releases something. */
    void warnIfFailed(String what, long result) {
        if ((int) result != 0) {
            warn(what, Math.abs((int) result));
        }
    }

    private synchronized void warn(String what, int errno) {
        if (logLimiter.allows(System.nanoTime())) {
            LOG.warn(
                    "{} did not release {}: {}{}",
                    adapter.attributes.name(),
                    what,
                    Errno.describe(errno),
                    logLimiter.suppressedNote());
        }
    }
}
