package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The C library's socket calls, with the constants of 64-bit Linux on x86 and ARM. Each returns a negated errno on
 * failure. Pointers are plain numbers, so that a call allocates nothing and locks no arena.
 */
final class Libc {
    static final int AF_INET = 2;
    static final int AF_INET6 = 10;
    static final int SOCK_STREAM = 1;
    static final int SOCK_NONBLOCK = 0x800;
    static final int SOCK_CLOEXEC = 0x80000;
    static final int MSG_PEEK = 0x2;
    static final int MSG_TRUNC = 0x20;
    static final int MSG_NOSIGNAL = 0x4000;
    static final int MSG_MORE = 0x8000;
    static final int SIOCOUTQ = 0x5411;
    static final int SIOCOUTQNSD = 0x894B;
    static final int SIOCINQ = 0x541B;
    static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();

    private static final long ERRNO_OFFSET = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle SOCKET = link("socket", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle BIND = link("bind", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle LISTEN = link("listen", JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle ACCEPT4 = link("accept4", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);
    private static final MethodHandle CONNECT = link("connect", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle GETSOCKNAME = link("getsockname", JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle SETSOCKOPT =
            link("setsockopt", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle TRY_SETSOCKOPT =
            linkWithoutErrno("setsockopt", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle GETSOCKOPT =
            link("getsockopt", JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle RECV = link("recv", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);
    private static final MethodHandle SEND = link("send", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);
    private static final MethodHandle RECVMSG = link("recvmsg", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle SENDMSG = link("sendmsg", JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle CLOSE = link("close", JAVA_INT, JAVA_INT);
    private static final MethodHandle IOCTL = Linker.nativeLinker()
            .downcallHandle(
                    symbol("ioctl"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG),
                    Linker.Option.firstVariadicArg(2));

    private Libc() {}

    static int socket(MemorySegment state, int domain, int type, int protocol) {
        try {
            return result(state, (int) SOCKET.invokeExact(state, domain, type, protocol));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int bind(MemorySegment state, int fd, long address, int length) {
        try {
            return result(state, (int) BIND.invokeExact(state, fd, address, length));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int listen(MemorySegment state, int fd, int backlog) {
        try {
            return result(state, (int) LISTEN.invokeExact(state, fd, backlog));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int accept4(MemorySegment state, int fd, long address, long lengthPointer, int flags) {
        try {
            return result(state, (int) ACCEPT4.invokeExact(state, fd, address, lengthPointer, flags));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int connect(MemorySegment state, int fd, long address, int length) {
        try {
            return result(state, (int) CONNECT.invokeExact(state, fd, address, length));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int getsockname(MemorySegment state, int fd, long address, long lengthPointer) {
        try {
            return result(state, (int) GETSOCKNAME.invokeExact(state, fd, address, lengthPointer));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    /** A failed call changes nothing, so it is repeated to learn why. */
    static int setsockopt(MemorySegment state, int fd, int level, int name, long value, int length) {
        try {
            return (int) TRY_SETSOCKOPT.invokeExact(fd, level, name, value, length) == 0
                    ? 0
                    : result(state, (int) SETSOCKOPT.invokeExact(state, fd, level, name, value, length));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int getsockopt(MemorySegment state, int fd, int level, int name, long value, long lengthPointer) {
        try {
            return result(state, (int) GETSOCKOPT.invokeExact(state, fd, level, name, value, lengthPointer));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int recv(MemorySegment state, int fd, long buffer, long length, int flags) {
        try {
            return result(state, (long) RECV.invokeExact(state, fd, buffer, length, flags));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int send(MemorySegment state, int fd, long buffer, long length, int flags) {
        try {
            return result(state, (long) SEND.invokeExact(state, fd, buffer, length, flags));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int recvmsg(MemorySegment state, int fd, long message, int flags) {
        try {
            return result(state, (long) RECVMSG.invokeExact(state, fd, message, flags));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int sendmsg(MemorySegment state, int fd, long message, int flags) {
        try {
            return result(state, (long) SENDMSG.invokeExact(state, fd, message, flags));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    /** Returns -1 on failure. */
    static int ioctl(int fd, long request, long value) {
        try {
            return (int) IOCTL.invokeExact(fd, request, value);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int close(MemorySegment state, int fd) {
        try {
            return result(state, (int) CLOSE.invokeExact(state, fd));
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    static int result(MemorySegment state, long returned) {
        return returned >= 0 ? (int) returned : -state.get(JAVA_INT, ERRNO_OFFSET);
    }

    static IllegalStateException failed(Throwable cause) {
        return new IllegalStateException("cannot call the C library", cause);
    }

    /** For a function with two fixed arguments. */
    static MethodHandle linkVariadic(String name, MemoryLayout result, MemoryLayout... arguments) {
        return Linker.nativeLinker()
                .downcallHandle(
                        symbol(name),
                        FunctionDescriptor.of(result, arguments),
                        Linker.Option.captureCallState("errno"),
                        Linker.Option.firstVariadicArg(2));
    }

    static MethodHandle link(String name, MemoryLayout result, MemoryLayout... arguments) {
        return Linker.nativeLinker()
                .downcallHandle(
                        symbol(name),
                        FunctionDescriptor.of(result, arguments),
                        Linker.Option.captureCallState("errno"));
    }

    /** Capturing errno allocates, unless the compiler finds the call hot enough to see through it. */
    static MethodHandle linkWithoutErrno(String name, MemoryLayout result, MemoryLayout... arguments) {
        return Linker.nativeLinker().downcallHandle(symbol(name), FunctionDescriptor.of(result, arguments));
    }

    private static MemorySegment symbol(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }
}
