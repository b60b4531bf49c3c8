package io.lnet.router.platform;

import io.netty.channel.IoEvent;
import io.netty.channel.IoHandler;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoEvent;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.unix.FileDescriptor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one loop waits for on one descriptor. The kernel is told only at the end of a turn, so a change that is undone
 * costs nothing; and a reused descriptor number cannot receive an event that was meant for its predecessor.
 */
abstract class Interest implements EpollIoHandle {
    static final int READ = EpollIoOps.EPOLLIN.value();
    static final int WRITE = EpollIoOps.EPOLLOUT.value();

    private static final int HANG_UP = 0x10;
    static final int BROKEN = EpollIoOps.EPOLLERR.value() | HANG_UP;

    /**
     * By what is wanted, since Netty would allocate each anew. An empty mask would remove the descriptor, and with it
     * the report of a broken connection.
     */
    private static final EpollIoOps[] MASKS = IntStream.rangeClosed(0, READ | WRITE)
            .mapToObj(events -> EpollIoOps.valueOf(events | EpollIoOps.EPOLLERR.value()))
            .toArray(EpollIoOps[]::new);

    final NativeLoop loop;

    private final FileDescriptor descriptor;
    private final Runnable dispatch = this::dispatchReady;
    private @Nullable IoRegistration registration;
    private int ready;
    private int wanted = READ;
    private int armed;
    private boolean queued;
    private boolean cancelled;

    Interest(NativeLoop loop, int fd) {
        loop.checkInLoop();
        this.loop = loop;
        descriptor = new FileDescriptor(fd);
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
        if (registration != null) {
            registration.cancel();
            registration = null;
        }
    }

    final void rearm(IoHandler epoll) throws Exception {
        queued = false;
        if (cancelled || (registration != null && armed == wanted)) {
            return;
        }
        if (registration == null) {
            registration = epoll.register(this);
        }
        registration.submit(MASKS[wanted]);
        armed = wanted;
    }

    @Override
    public final void handle(IoRegistration source, IoEvent event) {
        int events = ((EpollIoEvent) event).ops().value();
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

    @Override
    public final FileDescriptor fd() {
        return descriptor;
    }

    /** The descriptor stays its owner's. */
    @Override
    public final void close() {
        cancel();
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
