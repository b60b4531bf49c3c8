package io.lnet.rdmacore;

import io.lnet.api.Errno;
import io.lnet.api.memory.Slab;

/**
 * The remote keys of one queue pair: each a type 2 memory window, or a registration of just its range. Its loop calls. The
 * lock is contended only when another thread frees a slab, which must not leave a key to its memory.
 */
final class KeyTable {
    /** Posts the work that windows need. Each call returns 0 or a negated error number. */
    interface Binder {
        int bind(long window, int key, long region, long address, int length);

        /** Its completion calls {@link #invalidated} with the index. */
        int invalidate(int index, int key);
    }

    private enum State {
        FREE,
        OPEN,
        INVALIDATING,
        /** Dead, and not yet reported. */
        REVOKED
    }

    private static final class Key {
        private State state = State.FREE;
        private Slab slab = Slab.EMPTY;
        private int value;
        private long address;
        private long revocationId;
        private long registration;

        /** Kept from one use to the next. */
        private long window;

        private boolean bound;
    }

    private final Domain domain;
    private final Adapter adapter;
    private final Binder binder;
    private final Key[] keys;
    private int revoked;

    KeyTable(Domain domain, int capacity, Binder binder) {
        this.domain = domain;
        this.binder = binder;
        adapter = domain.adapter;
        keys = new Key[capacity];
        for (int i = 0; i < capacity; i++) {
            keys[i] = new Key();
        }
    }

    /** Returns the key, or a negated error number. */
    synchronized long open(Slab slab, long offset, int length, boolean asWindow) {
        int index = indexOf(State.FREE);
        if (index < 0) {
            return -Errno.ENOMEM;
        }
        Domain.Region region = domain.regionOf(slab);
        if (region.errno() != 0) {
            return -region.errno();
        }
        Key key = keys[index];
        key.address = slab.memory().address() + offset;
        if (asWindow && key.window == 0) {
            key.window = Native.call(adapter.allocMw, domain.pointer, Abi.IBV_MW_TYPE_2);
        }
        int result = asWindow && key.window != 0 ? bind(key, region, length) : register(key, length);
        if (result != 0) {
            return result;
        }
        key.slab = slab;
        key.state = State.OPEN;
        return Integer.toUnsignedLong(key.value);
    }

    /** 0 if the key is not open. */
    long addressOf(int value) {
        int index = indexOfOpen(value);
        return index < 0 ? 0 : keys[index].address;
    }

    boolean isWindow(int value) {
        int index = indexOfOpen(value);
        return index >= 0 && keys[index].bound;
    }

    synchronized int revoke(long revocationId, int value, boolean canPost) {
        int index = indexOfOpen(value);
        if (index < 0) {
            return -Errno.EINVAL;
        }
        Key key = keys[index];
        key.revocationId = revocationId;
        if (key.bound && canPost) {
            int result = binder.invalidate(index, value);
            key.state = result == 0 ? State.INVALIDATING : State.OPEN;
            return result;
        }
        if (!kill(key)) {
            return -Errno.EIO;
        }
        key.state = State.REVOKED;
        revoked++;
        return 0;
    }

    /** Frees the key whose invalidation has completed, and returns the id of its revocation. */
    synchronized long invalidated(int index, boolean succeeded) {
        Key key = keys[index];
        key.bound &= !succeeded;
        kill(key);
        return free(key);
    }

    boolean hasRevoked() {
        return revoked > 0;
    }

    /** Frees a key that died without work, and returns the id of its revocation. */
    synchronized long takeRevoked() {
        revoked--;
        return free(keys[indexOf(State.REVOKED)]);
    }

    synchronized void killKeysOf(Slab slab) {
        for (Key key : keys) {
            if (key.slab.equals(slab)) {
                kill(key);
            }
        }
    }

    /** Releases everything native. Open keys can still be revoked. */
    synchronized void killAll() {
        for (Key key : keys) {
            kill(key);
            releaseWindow(key);
        }
    }

    private int bind(Key key, Domain.Region region, int length) {
        // The low byte is ours to choose, and changes with each use so that the last key stays dead.
        int last = Native.intAt(key.window + Abi.MW_RKEY);
        key.value = (last & ~0xff) | ((last + 1) & 0xff);
        int result = binder.bind(key.window, key.value, region.pointer(), key.address, length);
        if (result == 0) {
            Native.setIntAt(key.window + Abi.MW_RKEY, key.value);
            key.bound = true;
        }
        return result;
    }

    private int register(Key key, int length) {
        int access = Abi.IBV_ACCESS_LOCAL_WRITE | Abi.IBV_ACCESS_REMOTE_WRITE;
        key.registration = Native.call(adapter.library.regMr, domain.pointer, key.address, length, access);
        if (key.registration == 0) {
            return -Errno.ENOMEM;
        }
        key.value = Native.intAt(key.registration + Abi.MR_RKEY);
        return 0;
    }

    /** Returns whether the device agreed. Either way the handle is forgotten, and never released twice. */
    private boolean kill(Key key) {
        if (key.registration != 0) {
            long result = Native.call(adapter.library.deregMr, key.registration);
            key.registration = 0;
            domain.warnIfFailed("a key", result);
            return (int) result == 0;
        }
        return !key.bound || releaseWindow(key);
    }

    private boolean releaseWindow(Key key) {
        long result = key.window == 0 ? 0 : Native.call(adapter.deallocMw, key.window);
        key.window = 0;
        key.bound = false;
        domain.warnIfFailed("a memory window", result);
        return (int) result == 0;
    }

    private static long free(Key key) {
        key.state = State.FREE;
        key.slab = Slab.EMPTY;
        return key.revocationId;
    }

    private int indexOf(State state) {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i].state == state) {
                return i;
            }
        }
        return -1;
    }

    private int indexOfOpen(int value) {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i].state == State.OPEN && keys[i].value == value) {
                return i;
            }
        }
        return -1;
    }
}
