package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The C library's calls on pipes, in the manner of {@link Libc}. None of them blocks. Those that take no
 * state return -1 on failure.
 */
final class PipeCalls {
    private static final int O_WRONLY = 1;
    private static final int F_SETPIPE_SZ = 1031;
    private static final int SPLICE_F_NONBLOCK = 2;

    private static final MethodHandle PIPE2 = Libc.link("pipe2", JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle OPEN = Libc.linkVariadic("open", JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT);
    private static final MethodHandle FCNTL = Libc.linkVariadic("fcntl", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle READ = Libc.linkWithoutErrno("read", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle WRITE = Libc.linkWithoutErrno("write", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle TEE =
            Libc.linkWithoutErrno("tee", JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle SPLICE =
            Libc.link("splice", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);

    private static final MethodHandle GETPAGESIZE = Libc.linkWithoutErrno("getpagesize", JAVA_INT);

    private PipeCalls() {}

    static int pageBytes() {
        try {
            return (int) GETPAGESIZE.invokeExact();
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    /** Leaves the reading and the writing descriptor at that address. */
    static int pipe(MemorySegment state, long ends) {
        try {
            return Libc.result(state, (int) PIPE2.invokeExact(state, ends, Libc.SOCK_NONBLOCK | Libc.SOCK_CLOEXEC));
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int openToWrite(MemorySegment state, long path) {
        try {
            return Libc.result(state, (int) OPEN.invokeExact(state, path, O_WRONLY | Libc.SOCK_CLOEXEC, 0));
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int resize(MemorySegment state, int fd, int bytes) {
        try {
            return Libc.result(state, (int) FCNTL.invokeExact(state, fd, F_SETPIPE_SZ, bytes));
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int read(int fd, long buffer, long length) {
        try {
            return (int) (long) READ.invokeExact(fd, buffer, length);
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int write(int fd, long buffer, long length) {
        try {
            return (int) (long) WRITE.invokeExact(fd, buffer, length);
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int tee(int from, int to, long length) {
        try {
            return (int) (long) TEE.invokeExact(from, to, length, SPLICE_F_NONBLOCK);
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }

    static int splice(MemorySegment state, int from, int to, long length) {
        try {
            return Libc.result(state, (long) SPLICE.invokeExact(state, from, 0L, to, 0L, length, SPLICE_F_NONBLOCK));
        } catch (Throwable e) {
            throw Libc.failed(e);
        }
    }
}
