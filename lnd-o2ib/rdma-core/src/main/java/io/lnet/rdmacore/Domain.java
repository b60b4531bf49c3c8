package io.lnet.rdmacore;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.LogLimiter;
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
     * @param errno why the slab cannot be used, or 0
     */
    record Region(Slab slab, long pointer, int localKey, int errno) {
        private static final Region GONE = new Region(Slab.EMPTY, 0, 0, Errno.EINVAL);
        private static final Region REFUSED = new Region(Slab.EMPTY, 0, 0, Errno.ENOMEM);
    }

    private record Owner(Adapter adapter, Memory memory, boolean windowsAllowed) {}

    final Adapter adapter;
    final long pointer;

    /** Whether windows can be bound to the regions. It does not say that they work. */
    final boolean bindable;

    private final Owner owner;
    private final Set<KeyTable> keyTables = ConcurrentHashMap.newKeySet();
    private final LogLimiter logLimiter = new LogLimiter();

    /** By slab id. Entries are immutable and written under the lock, so a reader that finds none asks again under it. */
    private volatile @Nullable Region[] regions = new Region[64];

    private int users;
    private long freeing;
    private boolean closed;

    private Domain(Owner owner) throws ErrnoException {
        this.owner = owner;
        adapter = owner.adapter();
        bindable = owner.windowsAllowed() && adapter.listsWindows;
        pointer = Native.create("allocate a protection domain", adapter.library.allocPd, adapter.context);
    }

    /** The caller releases the result, and the adapter after it. */
    static Domain acquire(Adapter adapter, Memory memory, boolean windowsAllowed) throws ErrnoException {
        Owner owner = new Owner(adapter, memory, windowsAllowed);
        synchronized (SHARED) {
            Domain domain = SHARED.get(owner);
            if (domain == null) {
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
        owner.memory().removeObserver(this);
        close();
    }

    /** Takes no lock and allocates nothing once the slab is registered. The slab is not {@link Slab#EMPTY}. */
    Region regionOf(Slab slab) {
        Region region = entryOf(slab);
        return region != null && region.slab().equals(slab) ? region : register(slab);
    }

    void add(KeyTable table) {
        keyTables.add(table);
    }

    void remove(KeyTable table) {
        keyTables.remove(table);
    }

    @Override
    public void allocated(Slab slab) {
        register(slab);
    }

    /** Even if its user forgot work or keys, the device must not write to memory that is about to be used for other things. */
    @Override
    public void freed(Slab slab) {
        synchronized (this) {
            Region region = entryOf(slab);
            freeing = region == null ? 0 : region.pointer();
            store(new Region(slab, 0, 0, Errno.EINVAL));
        }
        // Outside the lock, which a key table takes while it holds its own.
        keyTables.forEach(table -> table.killKeysOf(slab));
        finishFreeing();
    }

    private synchronized void finishFreeing() {
        deregister(freeing);
        freeing = 0;
    }

    private synchronized Region register(Slab slab) {
        MemorySegment memory = slab.memory();
        Region known = entryOf(slab);
        if (known != null && known.slab().equals(slab)) {
            return known;
        } else if (closed || !memory.scope().isAlive() || (known != null && known.pointer() != 0)) {
            return Region.GONE;
        }
        int access = Abi.IBV_ACCESS_LOCAL_WRITE | (bindable ? Abi.IBV_ACCESS_MW_BIND : 0);
        try {
            long mr = Native.create(
                    "register memory", adapter.library.regMr, pointer, memory.address(), memory.byteSize(), access);
            Region region = new Region(slab, mr, Native.intAt(mr + Abi.MR_LKEY), 0);
            store(region);
            return region;
        } catch (ErrnoException e) {
            if (logLimiter.allows(System.nanoTime())) {
                LOG.error(
                        "{} cannot register {} bytes ({}), so messages in them fail. If the memlock limit is below the"
                                + " buffer pools, {}{}",
                        adapter.attributes.name(),
                        memory.byteSize(),
                        Errno.describe(e.errno()),
                        Memlock.REMEDY,
                        logLimiter.suppressedNote());
            }
            return Region.REFUSED;
        }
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
