package io.lnet.router.platform;

import io.lnet.api.ErrnoException;

/** The C library's functions, with the constants of 64-bit Linux on x86 and ARM. */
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

    static final CFunction SOCKET = CFunction.named("socket");
    static final CFunction BIND = CFunction.named("bind");
    static final CFunction LISTEN = CFunction.named("listen");
    static final CFunction ACCEPT4 = CFunction.named("accept4");
    static final CFunction CONNECT = CFunction.named("connect");
    static final CFunction GETSOCKNAME = CFunction.named("getsockname");
    static final CFunction SETSOCKOPT = CFunction.named("setsockopt");
    static final CFunction GETSOCKOPT = CFunction.named("getsockopt");
    static final CFunction RECV = CFunction.named("recv");
    static final CFunction SEND = CFunction.named("send");
    static final CFunction RECVMSG = CFunction.named("recvmsg");
    static final CFunction SENDMSG = CFunction.named("sendmsg");

    static final CFunction READ = CFunction.named("read");
    static final CFunction WRITE = CFunction.named("write");
    static final CFunction CLOSE = CFunction.named("close");
    static final CFunction PIPE2 = CFunction.named("pipe2");
    static final CFunction TEE = CFunction.named("tee");
    static final CFunction SPLICE = CFunction.named("splice");
    static final CFunction GETPAGESIZE = CFunction.named("getpagesize");

    static final CFunction EPOLL_CREATE1 = CFunction.named("epoll_create1");
    static final CFunction EPOLL_CTL = CFunction.named("epoll_ctl");
    static final CFunction EPOLL_WAIT = CFunction.named("epoll_wait");
    static final CFunction EVENTFD = CFunction.named("eventfd");
    static final CFunction EVENTFD_WRITE = CFunction.named("eventfd_write");
    static final CFunction SCHED_GETAFFINITY = CFunction.named("sched_getaffinity");
    static final CFunction SCHED_SETAFFINITY = CFunction.named("sched_setaffinity");

    // These are variadic.
    static final CFunction OPEN = CFunction.named("open");
    static final CFunction FCNTL = CFunction.named("fcntl");
    static final CFunction IOCTL = CFunction.named("ioctl");

    private Libc() {}

    /** Returns the result, unless it is a negated errno. */
    static int check(String action, int result) throws ErrnoException {
        if (result < 0) {
            throw new ErrnoException(action, -result);
        }
        return result;
    }
}
