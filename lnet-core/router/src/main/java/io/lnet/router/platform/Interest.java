package io.lnet.router.platform;

import io.lnet.api.ErrnoException;

/**
 * What one loop waits for on one descriptor. The kernel is told only at the end of a turn, so a change that is undone
 * costs nothing; and a reused descriptor number cannot receive an event that was meant for its predecessor.
 */
abstract class Interest {
    static final int READ = 0x1;
    static final int WRITE = 0x4;

    /** An error or a hang-up. */
    static final int BROKEN = 0x8 | 0x10;

    final NativeLoop loop;

    private final int fd;
    private final Runnable dispatch = this::dispatchReady;
    private int ready;
    private int wanted = READ;
    private int armed;
    private boolean registered;
    private boolean queued;
    private boolean cancelled;

    Interest(NativeLoop loop, int fd) {
        loop.checkInLoop();
        this.loop = loop;
        this.fd = fd;
    }

    /** The descriptor is ready; {@link #wants} says whether that is still of interest. */
    abstract void onEvents(int events);

    /** The kernel refused to watch the descriptor. The cause has been logged. */
    abstract void onUnwatchable();

    final boolean wants(int event) {
        return (wanted & event) != 0;
    }

    final void want(int event, boolean on) {
        wanted = on ? wanted | event : wanted & ~event;
        // A reader that pauses has usually resumed before more bytes come, so it stays armed until they do.
        if (on ? (armed & event) == 0 : (armed & event & WRITE) != 0) {
            rearmLater();
        }
    }

    /** Stops the events at once and for good. */
    public final void cancel() {
        loop.checkInLoop();
        cancelled = true;
        wanted = 0;
        if (registered) {
            registered = false;
            loop.epoll.forget(fd, this);
        }
    }

    final void rearm() throws ErrnoException {
        queued = false;
        if (!cancelled && (!registered || armed != wanted)) {
            loop.epoll.watch(fd, this, wanted);
            registered = true;
            armed = wanted;
        }
    }

    final void handle(int events) {
        if ((events & armed & ~wanted) != 0) {
            rearmLater();
        }
        loop.readClockOnce();
        ready = events;
        try {
            OutOfLine.run(dispatch);
        } catch (Throwable e) {
            loop.report(e);
        }
    }

    private void dispatchReady() {
        onEvents(ready);
    }

    private void rearmLater() {
        if (!queued && !cancelled) {
            queued = true;
            loop.rearmLater(this);
        }
    }
}
