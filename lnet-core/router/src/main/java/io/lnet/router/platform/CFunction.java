package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;

/**
 * A function of the C library whose arguments are integers or pointers, and whose result fits an {@code int}. x86-64 and
 * AArch64 pass six of those in registers, where a function ignores the ones it does not declare, so one signature serves
 * them all. Pointers are plain numbers, so that a call allocates nothing and locks no arena.
 */
record CFunction(MemorySegment address) {
    /** The memory in which a call leaves its errno. */
    static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();

    private static final long ERRNO_OFFSET = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final Linker.Option CAPTURE_ERRNO = Linker.Option.captureCallState("errno");
    private static final Linker.Option TWO_FIXED = Linker.Option.firstVariadicArg(2);

    private static final MethodHandle WITH_ERRNO = link(6, CAPTURE_ERRNO);
    private static final MethodHandle WITHOUT_ERRNO = link(5);
    private static final MethodHandle VARIADIC_WITH_ERRNO = link(3, CAPTURE_ERRNO, TWO_FIXED);
    private static final MethodHandle VARIADIC_WITHOUT_ERRNO = link(3, TWO_FIXED);

    static CFunction named(String name) {
        return new CFunction(Linker.nativeLinker().defaultLookup().findOrThrow(name));
    }

    int call(MemorySegment state, long a) {
        return call(state, a, 0, 0, 0, 0, 0);
    }

    int call(MemorySegment state, long a, long b) {
        return call(state, a, b, 0, 0, 0, 0);
    }

    int call(MemorySegment state, long a, long b, long c) {
        return call(state, a, b, c, 0, 0, 0);
    }

    int call(MemorySegment state, long a, long b, long c, long d) {
        return call(state, a, b, c, d, 0, 0);
    }

    int call(MemorySegment state, long a, long b, long c, long d, long e) {
        return call(state, a, b, c, d, e, 0);
    }

    /** Returns a negated errno on failure. */
    int call(MemorySegment state, long a, long b, long c, long d, long e, long f) {
        try {
            return result(state, (int) WITH_ERRNO.invokeExact(address, state, a, b, c, d, e, f));
        } catch (Throwable cause) {
            throw failed(cause);
        }
    }

    int callWithoutErrno() {
        return callWithoutErrno(0, 0, 0, 0, 0);
    }

    int callWithoutErrno(long a, long b) {
        return callWithoutErrno(a, b, 0, 0, 0);
    }

    int callWithoutErrno(long a, long b, long c) {
        return callWithoutErrno(a, b, c, 0, 0);
    }

    int callWithoutErrno(long a, long b, long c, long d) {
        return callWithoutErrno(a, b, c, d, 0);
    }

    /** Returns -1 on failure. Capturing errno allocates, unless the compiler finds the call hot enough to see through it. */
    int callWithoutErrno(long a, long b, long c, long d, long e) {
        try {
            return (int) WITHOUT_ERRNO.invokeExact(address, a, b, c, d, e);
        } catch (Throwable cause) {
            throw failed(cause);
        }
    }

    /** For a function with two fixed arguments. */
    int callVariadic(MemorySegment state, long a, long b, long c) {
        try {
            return result(state, (int) VARIADIC_WITH_ERRNO.invokeExact(address, state, a, b, c));
        } catch (Throwable cause) {
            throw failed(cause);
        }
    }

    int callVariadicWithoutErrno(long a, long b, long c) {
        try {
            return (int) VARIADIC_WITHOUT_ERRNO.invokeExact(address, a, b, c);
        } catch (Throwable cause) {
            throw failed(cause);
        }
    }

    private static int result(MemorySegment state, int returned) {
        return returned >= 0 ? returned : -state.get(JAVA_INT, ERRNO_OFFSET);
    }

    private static IllegalStateException failed(Throwable cause) {
        return new IllegalStateException("cannot call the C library", cause);
    }

    private static MethodHandle link(int arguments, Linker.Option... options) {
        MemoryLayout[] layouts = Collections.nCopies(arguments, JAVA_LONG).toArray(new MemoryLayout[0]);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, layouts), options);
    }
}
