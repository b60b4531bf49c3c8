package io.lnet.rdmacore;

import io.lnet.api.ErrnoException;
import io.lnet.verbs.AsyncEvent;

/** One {@code ibv_cq}. An overflow would kill every queue pair on it, so each reserves room for all its work. It
 * is made with its first queue pair, by a worker. */
final class HardwareQueue {
    private enum State {
        /** It may hold completions, and will raise no event. */
        UNARMED,
        /** It may hold completions from before it was armed. */
        ARMED,
        /** It was empty after it was armed, so the next completion raises an event. */
        QUIET
    }

    final int capacity;

    private final NativeDevice device;
    private final Adapter adapter;
    private final long channel;
    private final int loopIndex;
    private volatile long pointer;
    private State state = State.QUIET;
    private boolean started;
    private int reserved;
    private int abandoned;
    private volatile boolean broken;

    HardwareQueue(NativeDevice device, long channel, int capacity, int loopIndex) {
        this.channel = channel;
        this.loopIndex = loopIndex;
        this.device = device;
        this.capacity = capacity;
        adapter = device.adapter;
    }

    /** On a worker. */
    synchronized long obtain() throws ErrnoException {
        if (pointer == 0) {
            int vector = device.completionVectorOf(loopIndex);
            pointer = Native.create(
                    "create a completion queue",
                    adapter.library.createCq,
                    adapter.context,
                    capacity,
                    0,
                    channel,
                    vector);
            adapter.follow(pointer, this::failed);
        }
        return pointer;
    }

    boolean is(long other) {
        return pointer == other;
    }

    /** It exists now, and the next poll arms it. */
    void start() {
        if (!started) {
            started = true;
            state = State.UNARMED;
        }
    }

    boolean reserve(int entries) {
        if (broken || entries > capacity - reserved) {
            return false;
        }
        reserved += entries;
        return true;
    }

    /** Gives back the room of a destroyed queue pair. Its completions may remain until the queue is next found empty. */
    void giveBack(int entries, boolean mayRemain) {
        if (mayRemain) {
            abandoned += entries;
            wake();
        } else {
            reserved -= entries;
        }
    }

    boolean isQuiet() {
        return state == State.QUIET;
    }

    /** Has the queue polled once more. */
    void wake() {
        if (started && state == State.QUIET) {
            state = State.ARMED;
        }
    }

    void raisedEvent() {
        state = State.UNARMED;
    }

    /** Returns how many {@code ibv_wc} it wrote, or -1 if the queue has failed. It arms itself when it runs dry. */
    int poll(long into, int limit) {
        if (!started) {
            return 0;
        }
        int count = (int) Native.call(adapter.pollCq, pointer, limit, into);
        if (count == limit) {
            wake();
            return count;
        }
        if (count >= 0 && state == State.UNARMED && (int) Native.call(adapter.reqNotifyCq, pointer, 0) == 0) {
            state = State.ARMED;
            return count;
        }
        boolean failed = count < 0 || state == State.UNARMED;
        if (failed) {
            broken = true;
        }
        state = State.QUIET;
        reserved -= abandoned;
        abandoned = 0;
        return failed && count <= 0 ? -1 : count;
    }

    /** On a worker. */
    void destroy() {
        if (pointer != 0) {
            adapter.forget(pointer);
            device.domain.warnIfFailed("a completion queue", Native.call(adapter.library.destroyCq, pointer));
        }
    }

    private void failed(AsyncEvent event) {
        broken = true;
        device.post(event);
    }
}
