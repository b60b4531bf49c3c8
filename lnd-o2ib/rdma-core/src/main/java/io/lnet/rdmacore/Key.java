package io.lnet.rdmacore;

import io.lnet.api.Errno;
import io.lnet.api.memory.Slab;

/**
 * One remote key: a type 2 memory window, or a registration of just its range. Its loop owns the state. Whatever waits for
 * the device is done by other threads under the key's lock, which no loop takes.
 */
final class Key {
    enum State {
        FREE,
        OPENING,
        OPEN,
        /** Its window is being invalidated. */
        INVALIDATING,
        KILLING,
        /** The completion of its opening or its death has not been polled. */
        UNREPORTED,
        /** It may live, and only the end of the queue pair will kill it. */
        STUCK
    }

    final int index;
    State state = State.FREE;
    volatile Slab slab = Slab.EMPTY;
    long offset;
    int length;
    int value;
    boolean wantsWindow;

    /** The id of its opening or revocation, what the completion says of that, and its state afterwards. */
    long workId;

    int opcode;
    int status;
    State stateOnceReported = State.FREE;

    /** Kept from one use to the next. */
    volatile long window;

    volatile boolean bound;

    private final Domain domain;
    private final Adapter adapter;
    private long registration;
    private boolean closed;

    Key(Domain domain, int index) {
        this.domain = domain;
        this.index = index;
        adapter = domain.adapter;
    }

    long address() {
        return slab.memory().address() + offset;
    }

    /** Makes a window if one is wanted and can be had, and else a registration. Returns whether it has either. */
    synchronized boolean prepare() {
        if (closed || domain.regionOf(slab).errno() == Errno.EINVAL) {
            return false;
        }
        if (wantsWindow && window == 0) {
            window = Native.call(adapter.allocMw, domain.pointer, Abi.IBV_MW_TYPE_2);
        }
        wantsWindow &= window != 0 && domain.register(slab).errno() == 0;
        return wantsWindow || register();
    }

    /** Returns whether the device agreed. Either way the handle is forgotten, and never released twice. */
    synchronized boolean kill() {
        if (registration != 0) {
            long result = Native.call(adapter.library.deregMr, registration);
            registration = 0;
            domain.warnIfFailed("a key", result);
            return (int) result == 0;
        }
        return !bound || releaseWindow();
    }

    /** Releases everything native, for good. */
    synchronized void close() {
        closed = true;
        kill();
        releaseWindow();
    }

    private boolean register() {
        int access = Abi.IBV_ACCESS_LOCAL_WRITE | Abi.IBV_ACCESS_REMOTE_WRITE;
        registration = adapter.library.register(domain.pointer, address(), length, access);
        value = registration == 0 ? 0 : Native.intAt(registration + Abi.MR_RKEY);
        return registration != 0;
    }

    private boolean releaseWindow() {
        long result = window == 0 ? 0 : Native.call(adapter.deallocMw, window);
        window = 0;
        bound = false;
        domain.warnIfFailed("a memory window", result);
        return (int) result == 0;
    }
}
