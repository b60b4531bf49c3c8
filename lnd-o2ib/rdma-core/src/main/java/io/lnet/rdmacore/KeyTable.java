package io.lnet.rdmacore;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The remote keys of one queue pair. Its loop calls, except where a method says otherwise. */
final class KeyTable {
    /** For a key that cannot be made. Other keys give their pinned memory back within milliseconds. */
    private static final int[] RETRY_AFTER_MS = {1, 4, 16, 64, 128};

    /** What keys need of their queue pair. Calls that post return 0 or a negated error number. */
    interface Owner {
        int bind(Key key);

        /** Its completion calls {@link #invalidated}. */
        int invalidate(Key key);

        boolean hasFailed();

        /** A worker has ended its call for a key. */
        void keyWorkEnded();
    }

    private final NativeDevice device;
    private final EventLoop loop;
    private final int capacity;
    private final Owner owner;

    /** Made as they are needed. Other threads walk them. */
    private final List<Slot> slots = new CopyOnWriteArrayList<>();

    private final Queue<Key> unreported = new ArrayDeque<>(0);
    private int atWorkers;

    /** A key with its way to a worker and back. */
    private final class Slot {
        private final Key key;
        private final Runnable afterWork = this::workEnded;
        private final Workers.Job work = new Workers.Job(this::work);
        private @Nullable Timer retry;
        private int retries;
        private boolean succeeded;

        Slot(int index) {
            key = new Key(device.domain, index);
        }

        private void work() {
            succeeded = false;
            try {
                succeeded = key.state == Key.State.OPENING ? key.prepare() : key.kill();
            } finally {
                Loops.tell(loop, afterWork);
            }
        }

        private void workEnded() {
            if (succeeded || key.state != Key.State.OPENING || owner.hasFailed() || retries == RETRY_AFTER_MS.length) {
                retries = 0;
                conclude(this);
                return;
            }
            retry = retry == null ? loop.newTimer(() -> device.workers.keys.execute(work)) : retry;
            retry.scheduleAt(loop.nowNs() + TimeUnit.MILLISECONDS.toNanos(RETRY_AFTER_MS[retries++]));
        }
    }

    KeyTable(NativeDevice device, EventLoop loop, int capacity, Owner owner) {
        this.device = device;
        this.loop = loop;
        this.capacity = capacity;
        this.owner = owner;
    }

    /** Returns as {@link QueuePair#openKey} does. */
    long open(long workId, Slab slab, long offset, int length, boolean asWindow) {
        int errno = device.domain.regionOf(slab).errno();
        if (errno == Errno.EINVAL) {
            return -errno;
        }
        Slot slot = freeSlot();
        if (slot == null) {
            return -Errno.ENOMEM;
        }
        Key key = slot.key;
        device.domain.expectKeysTo(slab);
        key.slab = slab;
        key.offset = offset;
        key.length = length;
        key.wantsWindow = asWindow;
        if (!asWindow || key.window == 0) {
            startWork(slot, Key.State.OPENING, workId);
            return QueuePair.KEY_PENDING;
        }
        int result = bind(key);
        enter(key, result == 0 ? Key.State.OPEN : Key.State.FREE);
        return result == 0 ? Integer.toUnsignedLong(key.value) : result;
    }

    /** 0 if the key is not open. */
    long addressOf(int value) {
        Slot slot = openSlot(value);
        return slot == null ? 0 : slot.key.address();
    }

    boolean isWindow(int value) {
        Slot slot = openSlot(value);
        return slot != null && slot.key.bound;
    }

    int revoke(long workId, int value) {
        Slot slot = openSlot(value);
        if (slot == null) {
            return -Errno.EINVAL;
        }
        Key key = slot.key;
        if (!key.bound || owner.hasFailed()) {
            startWork(slot, Key.State.KILLING, workId);
            return 0;
        }
        key.workId = workId;
        int result = owner.invalidate(key);
        key.state = result == 0 ? Key.State.INVALIDATING : Key.State.OPEN;
        return result;
    }

    /** Returns the id of the revocation. */
    long invalidated(int index, boolean succeeded) {
        Key key = slots.get(index).key;
        if (succeeded) {
            key.bound = false;
        }
        enter(key, succeeded ? Key.State.FREE : Key.State.STUCK);
        return key.workId;
    }

    boolean hasUnreported() {
        return !unreported.isEmpty();
    }

    /** The key whose completion is due next. */
    Key takeUnreported() {
        Key key = unreported.remove();
        enter(key, key.stateOnceReported);
        return key;
    }

    boolean isUnused() {
        return slots.isEmpty();
    }

    boolean awaitsWorkers() {
        return atWorkers > 0;
    }

    /** For a thread that may wait. */
    void killKeysOf(Slab slab) {
        slots.stream().filter(slot -> slot.key.slab.equals(slab)).forEach(slot -> slot.key.kill());
    }

    /** For a thread that may wait. Open keys can still be revoked. */
    void close() {
        slots.forEach(slot -> slot.key.close());
    }

    private void startWork(Slot slot, Key.State state, long workId) {
        slot.key.state = state;
        slot.key.workId = workId;
        atWorkers++;
        device.workers.keys.execute(slot.work);
    }

    private void conclude(Slot slot) {
        Key key = slot.key;
        atWorkers--;
        if (key.state == Key.State.KILLING) {
            report(key, CompletionQueue.OPCODE_KEY_REVOKED, slot.succeeded, Key.State.FREE);
        } else if (owner.hasFailed()) {
            report(key, CompletionQueue.OPCODE_KEY_OPENED, false, Key.State.STUCK);
            key.status = CompletionQueue.STATUS_FLUSHED;
        } else {
            boolean isOpen = slot.succeeded && (!key.wantsWindow || bind(key) == 0);
            report(key, CompletionQueue.OPCODE_KEY_OPENED, isOpen, isOpen ? Key.State.OPEN : Key.State.FREE);
        }
        owner.keyWorkEnded();
    }

    private void report(Key key, int opcode, boolean succeeded, Key.State afterwards) {
        key.opcode = opcode;
        key.status = succeeded ? CompletionQueue.STATUS_SUCCESS : CompletionQueue.STATUS_GENERAL_ERROR;
        key.stateOnceReported = afterwards;
        key.state = Key.State.UNREPORTED;
        unreported.add(key);
    }

    private int bind(Key key) {
        long window = key.window;
        if (window == 0) {
            return -Errno.EINVAL;
        }
        // The low byte is ours to choose, and changes with each use so that the last key stays dead.
        int last = Native.intAt(window + Abi.MW_RKEY);
        key.value = (last & ~0xff) | ((last + 1) & 0xff);
        int result = owner.bind(key);
        key.bound = result == 0;
        return result;
    }

    private static void enter(Key key, Key.State state) {
        key.state = state;
        if (state == Key.State.FREE) {
            key.slab = Slab.EMPTY;
        }
    }

    private @Nullable Slot freeSlot() {
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).key.state == Key.State.FREE) {
                return slots.get(i);
            }
        }
        if (slots.size() == capacity) {
            return null;
        }
        slots.add(new Slot(slots.size()));
        return slots.getLast();
    }

    private @Nullable Slot openSlot(int value) {
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            if (slot.key.state == Key.State.OPEN && slot.key.value == value) {
                return slot;
            }
        }
        return null;
    }
}
