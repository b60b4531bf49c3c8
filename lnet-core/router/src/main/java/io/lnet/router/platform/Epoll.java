package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.lnet.api.ErrnoException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One loop's epoll instance. Only that loop may call, except for {@link #wake}.
 */
final class Epoll {
    static final int NO_TIMEOUT = -1;

    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;
    private static final int EDGE_TRIGGERED = 1 << 31;
    private static final int EVENTS_PER_WAIT = 1024;

    /** Only on x86 is {@code struct epoll_event} packed. */
    private static final long EVENT_BYTES = "amd64".equals(System.getProperty("os.arch")) ? 12 : 16;

    private static final long DATA_OFFSET = EVENT_BYTES - Long.BYTES;

    private final MemorySegment events = Arena.ofAuto().allocate(EVENTS_PER_WAIT * EVENT_BYTES, Long.BYTES);
    private final MemorySegment request = Arena.ofAuto().allocate(EVENT_BYTES, Long.BYTES);
    private final AtomicBoolean sleepy = new AtomicBoolean();
    private final int epoll;
    private final int bell;
    private @Nullable Interest[] byDescriptor = new Interest[64];
    private boolean closed;

    Epoll() {
        Syscalls syscalls = Syscalls.current();
        epoll = Libc.EPOLL_CREATE1.call(syscalls.state(), Libc.SOCK_CLOEXEC);
        bell = epoll < 0 ? epoll : Libc.EVENTFD.call(syscalls.state(), 0, Libc.SOCK_NONBLOCK | Libc.SOCK_CLOEXEC);
        // Each ring is an edge, so the bell is never read.
        int result = bell < 0 ? bell : control(ADD, bell, Interest.READ | EDGE_TRIGGERED);
        if (result < 0) {
            close();
            throw new UncheckedIOException(new ErrnoException("open an epoll instance", -result));
        }
    }

    /** Errors and hang-ups are reported whatever the mask. */
    void watch(int fd, Interest interest, int mask) throws ErrnoException {
        int result = control(interest.equals(interestIn(fd)) ? MODIFY : ADD, fd, mask);
        if (result < 0) {
            throw new ErrnoException("watch descriptor " + fd, -result);
        }
        if (fd >= byDescriptor.length) {
            byDescriptor = Arrays.copyOf(byDescriptor, 2 * fd);
        }
        byDescriptor[fd] = interest;
    }

    void forget(int fd, Interest interest) {
        if (interest.equals(interestIn(fd))) {
            byDescriptor[fd] = null;
            control(DELETE, fd, 0);
        }
    }

    /** From now on {@link #wake} ends the next wait. Call it before the last look for work. */
    void prepareToSleep() {
        sleepy.set(true);
    }

    /** Returns the number of events, which must then be dispatched. A signal ends the wait with none. */
    int await(int timeoutMillis) {
        int count = Libc.EPOLL_WAIT.callWithoutErrno(epoll, events.address(), EVENTS_PER_WAIT, timeoutMillis);
        sleepy.setRelease(false);
        return Math.max(0, count);
    }

    /** Hands each event of the last wait to its interest. */
    void dispatch(int count) {
        for (int i = 0; i < count; i++) {
            Interest interest = interestIn(events.get(JAVA_INT, i * EVENT_BYTES + DATA_OFFSET));
            if (interest != null) {
                interest.handle(events.get(JAVA_INT, i * EVENT_BYTES));
            }
        }
    }

    /** Any thread may call. It costs one read unless the loop sleeps. */
    void wake() {
        if (sleepy.get() && sleepy.compareAndSet(true, false)) {
            ring();
        }
    }

    synchronized void close() {
        closed = true;
        Syscalls.current().close(bell);
        Syscalls.current().close(epoll);
    }

    /** Under the lock, since a closed descriptor's number may be another file's by now. */
    private synchronized void ring() {
        if (!closed) {
            Libc.EVENTFD_WRITE.callWithoutErrno(bell, 1);
        }
    }

    private @Nullable Interest interestIn(int fd) {
        return fd >= 0 && fd < byDescriptor.length ? byDescriptor[fd] : null;
    }

    private int control(int operation, int fd, int mask) {
        request.set(JAVA_INT, 0, mask);
        request.set(JAVA_INT, DATA_OFFSET, fd);
        // A failed call changes nothing, so it is repeated to learn why.
        return Libc.EPOLL_CTL.callWithoutErrno(epoll, operation, fd, request.address()) == 0
                ? 0
                : Libc.EPOLL_CTL.call(Syscalls.current().state(), epoll, operation, fd, request.address());
    }
}
