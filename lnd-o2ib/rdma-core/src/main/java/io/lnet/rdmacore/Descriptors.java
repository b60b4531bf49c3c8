package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The C library's calls on file descriptors. */
final class Descriptors {
    private static final MemorySegment OPEN = libc("open");
    private static final MemorySegment DUP3 = libc("dup3");
    private static final MemorySegment CLOSE = libc("close");
    private static final MethodHandle VARIADIC = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT), Linker.Option.firstVariadicArg(2));
    private static final MemorySegment FCNTL = libc("fcntl");

    private Descriptors() {}

    static void makeNonBlocking(int fd) {
        if (variadic(FCNTL, fd, Abi.F_SETFL, Abi.O_NONBLOCK) != 0) {
            throw new IllegalStateException("descriptor " + fd + " is not open");
        }
    }

    static int duplicate(int fd) throws ErrnoException {
        int copy = variadic(FCNTL, fd, Abi.F_DUPFD_CLOEXEC, 0);
        if (copy < 0) {
            throw new ErrnoException("duplicate a descriptor", Errno.EMFILE);
        }
        return copy;
    }

    static void close(int fd) {
        Native.call(CLOSE, fd);
    }

    /** Closes the file behind a descriptor that belongs to a library, which may still close the number itself. */
    static boolean sever(int fd) {
        try (Arena arena = Arena.ofConfined()) {
            int nothing = variadic(OPEN, arena.allocateFrom("/dev/null").address(), Abi.O_RDWR | Abi.O_CLOEXEC, 0);
            if (nothing < 0) {
                return false;
            }
            int result = (int) Native.call(DUP3, nothing, fd, Abi.O_CLOEXEC);
            close(nothing);
            return result == fd;
        }
    }

    private static int variadic(MemorySegment function, long first, int second, int third) {
        try {
            return (int) VARIADIC.invokeExact(function, first, second, third);
        } catch (Throwable e) {
            throw Native.failed(e);
        }
    }

    private static MemorySegment libc(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }
}
