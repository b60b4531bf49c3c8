package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The C library's calls for epoll, in the manner of {@link Libc}. Those that take no state return -1 on failure. */
final class EpollCalls {
    private static final MethodHandle CREATE = Libc.link("epoll_create1", JAVA_INT, JAVA_INT);
    private static final MethodHandle EVENTFD = Libc.link("eventfd", JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle CONTROL =
            Libc.link("epoll_ctl", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG);
    private static final MethodHandle TRY_CONTROL =
            Libc.linkWithoutErrno("epoll_ctl", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG);
    private static final MethodHandle WAIT =
            Libc.linkWithoutErrno("epoll_wait", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT);
    private static final MethodHandle SIGNAL = Libc.linkWithoutErrno("eventfd_write", JAVA_INT, JAVA_INT, JAVA_LONG);

    private EpollCalls() {}

    static int create(MemorySegment state) {
        try {
            return Libc.result(state, (int) CREATE.invokeExact(state, Libc.SOCK_CLOEXEC));
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int eventfd(MemorySegment state) {
        try {
            return Libc.result(state, (int) EVENTFD.invokeExact(state, 0, Libc.SOCK_NONBLOCK | Libc.SOCK_CLOEXEC));
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    /** A failed call changes nothing, so it is repeated to learn why. */
    static int control(MemorySegment state, int epoll, int operation, int fd, long event) {
        try {
            return (int) TRY_CONTROL.invokeExact(epoll, operation, fd, event) == 0
                    ? 0
                    : Libc.result(state, (int) CONTROL.invokeExact(state, epoll, operation, fd, event));
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int await(int epoll, long events, int capacity, int timeoutMillis) {
        try {
            return (int) WAIT.invokeExact(epoll, events, capacity, timeoutMillis);
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int signal(int eventfd) {
        try {
            return (int) SIGNAL.invokeExact(eventfd, 1L);
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }
}
