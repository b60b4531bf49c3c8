package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.lnet.api.io.IoVector;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** One thread's way to the kernel, with the memory that arguments pass through. Failures are negated errnos. */
final class Syscalls {
    private static final ValueLayout.OfShort NETWORK_SHORT = JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);

    /** The length of a sockaddr_in6. Linux takes that for a sockaddr_in too. */
    private static final int SOCKADDR_BYTES = 28;

    private static final long SIN_PORT = 2;
    private static final long SIN_ADDR = 4;
    private static final int IPV4_BYTES = 4;
    private static final long SIN6_ADDR = 8;
    private static final int IPV6_BYTES = 16;
    private static final long MSGHDR_BYTES = 56;
    private static final long MSG_IOV = 16;
    private static final long MSG_IOVLEN = 24;
    private static final long IOVEC_BYTES = 16;
    private static final int NEW_SOCKET_FLAGS = Libc.SOCK_NONBLOCK | Libc.SOCK_CLOEXEC;

    private final MemorySegment state;
    private final MemorySegment message;
    private final MemorySegment ranges;
    private final MemorySegment address;
    private final MemorySegment value;
    private final MemorySegment length;
    private final MemorySegment linger;
    private final MemorySegment tcpInfo;

    Syscalls(Arena arena) {
        state = arena.allocate(CFunction.CALL_STATE);
        message = arena.allocate(MSGHDR_BYTES, Long.BYTES);
        ranges = arena.allocate(IOVEC_BYTES * IoVector.MAX_CAPACITY, Long.BYTES);
        address = arena.allocate(SOCKADDR_BYTES, Long.BYTES);
        value = arena.allocate(JAVA_INT);
        length = arena.allocate(JAVA_INT);
        linger = arena.allocate(JAVA_INT, 2);
        tcpInfo = arena.allocate(TcpInfo.BYTES, Long.BYTES);
        message.set(JAVA_LONG, MSG_IOV, ranges.address());
    }

    /** The calling loop's own, or a new one for a thread that is no loop. */
    static Syscalls current() {
        return Thread.currentThread() instanceof LoopThread thread ? thread.syscalls() : new Syscalls(Arena.ofAuto());
    }

    /** Where a call leaves its errno. */
    MemorySegment state() {
        return state;
    }

    int socket(int family) {
        return Libc.SOCKET.call(state, family, Libc.SOCK_STREAM | NEW_SOCKET_FLAGS, 0);
    }

    int bind(int fd, InetSocketAddress local) {
        return Libc.BIND.call(state, fd, encode(local), SOCKADDR_BYTES);
    }

    int listen(int fd, int backlog) {
        return Libc.LISTEN.call(state, fd, backlog);
    }

    int connect(int fd, InetSocketAddress remote) {
        return Libc.CONNECT.call(state, fd, encode(remote), SOCKADDR_BYTES);
    }

    /** Leaves the peer's address for {@link #lastAddress}. */
    int accept(int fd) {
        length.set(JAVA_INT, 0, SOCKADDR_BYTES);
        return Libc.ACCEPT4.call(state, fd, address.address(), length.address(), NEW_SOCKET_FLAGS);
    }

    InetSocketAddress localAddress(int fd, InetSocketAddress fallback) {
        length.set(JAVA_INT, 0, SOCKADDR_BYTES);
        return Libc.GETSOCKNAME.call(state, fd, address.address(), length.address()) < 0 ? fallback : lastAddress();
    }

    InetSocketAddress lastAddress() {
        MemorySegment ip = address.get(JAVA_SHORT, 0) == Libc.AF_INET6
                ? address.asSlice(SIN6_ADDR, IPV6_BYTES)
                : address.asSlice(SIN_ADDR, IPV4_BYTES);
        try {
            return new InetSocketAddress(
                    InetAddress.getByAddress(ip.toArray(JAVA_BYTE)),
                    Short.toUnsignedInt(address.get(NETWORK_SHORT, SIN_PORT)));
        } catch (UnknownHostException e) {
            throw new AssertionError("4 or 16 bytes are always an address", e);
        }
    }

    int set(int fd, SocketOption option, int setting) {
        value.set(JAVA_INT, 0, setting);
        return set(fd, option, value);
    }

    /** Makes closing it reset the connection and discard what is unsent. Returns 0 or a negated error number. */
    int resetOnClose(int fd) {

        linger.set(JAVA_INT, 0, 1);
        return set(fd, SocketOption.SO_LINGER, linger);
    }

    int get(int fd, SocketOption option) {
        int result = get(fd, option, value);
        return result < 0 ? result : value.get(JAVA_INT, 0);
    }

    /** Valid until the next call, or null if the kernel will not say. */
    @Nullable
    MemorySegment tcpInfo(int fd) {
        return get(fd, SocketOption.TCP_INFO, tcpInfo) < 0 ? null : tcpInfo;
    }

    /** The bytes in one of the socket's queues, or 0 if the kernel will not say. */
    int queuedBytes(int fd, int request) {
        return Libc.IOCTL.callVariadicWithoutErrno(fd, request, value.address()) < 0 ? 0 : value.get(JAVA_INT, 0);
    }

    /** Unlike readv, these calls skip the file layer; and a single range needs no copy of a vector. */
    int receive(int fd, IoVector into) {
        return into.count() == 1
                ? Libc.RECV.call(state, fd, start(into, 0), into.length(0), 0)
                : Libc.RECVMSG.call(state, fd, encode(into), 0);
    }

    int send(int fd, IoVector from, boolean moreFollows) {
        int flags = Libc.MSG_NOSIGNAL | (moreFollows ? Libc.MSG_MORE : 0);
        return from.count() == 1
                ? Libc.SEND.call(state, fd, start(from, 0), from.length(0), flags)
                : Libc.SENDMSG.call(state, fd, encode(from), flags);
    }

    /** Like a read of one byte, which stays in the socket. */
    int peek(int fd) {
        return Libc.RECV.call(state, fd, value.address(), 1, Libc.MSG_PEEK);
    }

    void discardUnread(int fd) {
        Libc.RECV.call(state, fd, 0, Integer.MAX_VALUE, Libc.MSG_TRUNC);
    }

    /** Linux frees the descriptor whatever close returns. */
    void close(int fd) {
        Libc.CLOSE.call(state, fd);
    }

    /** A failed call changes nothing, so it is repeated to learn why. */
    private int set(int fd, SocketOption option, MemorySegment from) {
        return Libc.SETSOCKOPT.callWithoutErrno(fd, option.level, option.number, from.address(), from.byteSize()) == 0
                ? 0
                : Libc.SETSOCKOPT.call(state, fd, option.level, option.number, from.address(), from.byteSize());
    }

    private int get(int fd, SocketOption option, MemorySegment into) {
        length.set(JAVA_INT, 0, (int) into.byteSize());
        return Libc.GETSOCKOPT.callWithoutErrno(fd, option.level, option.number, into.address(), length.address()) == 0
                ? 0
                : Libc.GETSOCKOPT.call(state, fd, option.level, option.number, into.address(), length.address());
    }

    private static long start(IoVector vector, int index) {
        return vector.segment(index).address() + vector.offset(index);
    }

    private long encode(IoVector vector) {
        int count = vector.count();
        for (int i = 0; i < count; i++) {
            ranges.set(JAVA_LONG, i * IOVEC_BYTES, start(vector, i));
            ranges.set(JAVA_LONG, i * IOVEC_BYTES + Long.BYTES, vector.length(i));
        }
        message.set(JAVA_LONG, MSG_IOVLEN, count);
        return message.address();
    }

    private long encode(InetSocketAddress socketAddress) {
        byte[] ip = socketAddress.getAddress().getAddress();
        boolean ipv6 = ip.length == IPV6_BYTES;
        address.fill((byte) 0);
        address.set(JAVA_SHORT, 0, (short) (ipv6 ? Libc.AF_INET6 : Libc.AF_INET));
        address.set(NETWORK_SHORT, SIN_PORT, (short) socketAddress.getPort());
        MemorySegment.copy(ip, 0, address, JAVA_BYTE, ipv6 ? SIN6_ADDR : SIN_ADDR, ip.length);
        return address.address();
    }
}
