package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Calls C functions and reads their structs. Pointers are plain numbers, so that a call allocates nothing.
 *
 * <p>Every function used takes at most five integers or pointers. x86-64 and AArch64 pass those in registers, where a
 * function ignores the ones it does not declare, so one signature serves them all. Cast the result of a function that
 * returns {@code int}.
 */
final class Native {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final FunctionDescriptor SIGNATURE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle PLAIN = LINKER.downcallHandle(SIGNATURE);
    private static final MethodHandle WITH_ERRNO =
            LINKER.downcallHandle(SIGNATURE, Linker.Option.captureCallState("errno"));

    private Native() {}

    static long call(MemorySegment function, long a) {
        return call(function, a, 0, 0, 0);
    }

    static long call(MemorySegment function, long a, long b) {
        return call(function, a, b, 0, 0);
    }

    static long call(MemorySegment function, long a, long b, long c) {
        return call(function, a, b, c, 0);
    }

    static long call(MemorySegment function, long a, long b, long c, long d) {
        return call(function, a, b, c, d, 0);
    }

    static long call(MemorySegment function, long a, long b, long c, long d, long e) {
        try {
            return (long) PLAIN.invokeExact(function, a, b, c, d, e);
        } catch (Throwable cause) {
            throw failed(cause);
        }
    }

    /** Calls a function that returns 0 on success, and otherwise sets errno. Not for the data path. */
    static void check(String action, MemorySegment function, long... arguments) throws ErrnoException {
        Outcome outcome = withErrno(function, arguments);
        if ((int) outcome.result() != 0) {
            throw outcome.failure(action);
        }
    }

    /** Calls a function that returns a pointer, or NULL with errno set. Not for the data path. */
    static long create(String action, MemorySegment function, long... arguments) throws ErrnoException {
        Outcome outcome = withErrno(function, arguments);
        if (outcome.result() == 0) {
            throw outcome.failure(action);
        }
        return outcome.result();
    }

    /** Calls a function that returns 0 on success, and otherwise sets errno; gives 0 or that number. */
    static int errnoOf(MemorySegment function, long... arguments) {
        Outcome outcome = withErrno(function, arguments);
        return (int) outcome.result() == 0 ? 0 : outcome.errno();
    }

    static int byteAt(long address) {
        return Byte.toUnsignedInt(ALL.get(JAVA_BYTE, address));
    }

    static int intAt(long address) {
        return ALL.get(JAVA_INT, address);
    }

    static void setIntAt(long address, int value) {
        ALL.set(JAVA_INT, address, value);
    }

    static long pointerAt(long address) {
        return ALL.get(JAVA_LONG, address);
    }

    static MemorySegment functionAt(long address) {
        return MemorySegment.ofAddress(pointerAt(address));
    }

    static byte[] bytesAt(long address, int length) {
        return ALL.asSlice(address, length).toArray(JAVA_BYTE);
    }

    static String stringAt(long address) {
        return ALL.getString(address);
    }

    static IllegalStateException failed(Throwable cause) {
        return new IllegalStateException("a native call failed", cause);
    }

    private static Outcome withErrno(MemorySegment function, long[] arguments) {
        long[] all = new long[SIGNATURE.argumentLayouts().size()];
        System.arraycopy(arguments, 0, all, 0, arguments.length);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(CALL_STATE);
            long result = (long) WITH_ERRNO.invokeExact(function, state, all[0], all[1], all[2], all[3], all[4]);
            int errno = state.get(JAVA_INT, ERRNO);
            return new Outcome(result, errno > 0 ? errno : Errno.EIO);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    private record Outcome(long result, int errno) {
        ErrnoException failure(String action) {
            return new ErrnoException(action, errno);
        }
    }
}
