package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A socket to the kernel's routing. It stays open from its first use, so that it works when the process has no descriptor
 * left. The kernel answers within the call that asks, so nothing waits. Any thread may call.
 */
final class Netlink implements AutoCloseable {
    private static final int AF_NETLINK = 16;
    private static final int SOCK_RAW = 3;
    private static final int NETLINK_ROUTE = 0;
    private static final int NLMSG_ERROR = 2;
    private static final int NLMSG_DONE = 3;
    private static final int NLM_F_REQUEST = 0x1;
    private static final int NLM_F_ACK = 0x4;
    private static final int NLM_F_DUMP_INTR = 0x10;
    private static final int NLM_F_DUMP = 0x300;
    private static final int NLM_F_EXCL = 0x200;
    private static final int NLM_F_CREATE = 0x400;
    private static final int HEADER_BYTES = 16;
    private static final int TYPE = 4;
    private static final int FLAGS = 6;
    private static final int SEQUENCE = 8;
    private static final int BUFFER_BYTES = 65_536;
    private static final int DUMP_ATTEMPTS = 5;

    private final MemorySegment state = Arena.ofAuto().allocate(CFunction.CALL_STATE);
    private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES, Long.BYTES);
    private int fd = -1;
    private int sequence;
    private boolean closed;

    /** Lists the objects of one kind. A list that changed while it was read may lack some, so it is read again. */
    List<NetlinkMessage> dump(String action, int type, NetlinkMessage filter) throws ErrnoException {
        for (int attempt = 1; ; attempt++) {
            try {
                return exchange(action, type, NLM_F_DUMP, filter);
            } catch (ErrnoException e) {
                if (e.errno() != Errno.EINTR || attempt == DUMP_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Gets, changes or deletes one object. */
    List<NetlinkMessage> request(String action, int type, NetlinkMessage body) throws ErrnoException {
        return exchange(action, type, NLM_F_ACK, body);
    }

    /** Fails with EEXIST if the object is there. */
    void create(String action, int type, NetlinkMessage body) throws ErrnoException {
        exchange(action, type, NLM_F_ACK | NLM_F_CREATE | NLM_F_EXCL, body);
    }

    private synchronized List<NetlinkMessage> exchange(String action, int type, int flags, NetlinkMessage body)
            throws ErrnoException {
        if (closed) {
            throw new ErrnoException(action, Errno.EBADF);
        }
        if (fd < 0) {
            int kind = SOCK_RAW | Libc.SOCK_NONBLOCK | Libc.SOCK_CLOEXEC;
            fd = Libc.check(action, Libc.SOCKET.call(state, AF_NETLINK, kind, NETLINK_ROUTE));
        }
        while (Libc.RECV.call(state, fd, buffer.address(), BUFFER_BYTES, 0) > 0) {
            // What a failed exchange left would keep the kernel from starting a dump.
        }
        int length = HEADER_BYTES + body.bytes().length;
        buffer.asSlice(0, HEADER_BYTES).fill((byte) 0);
        buffer.set(JAVA_INT, 0, length);
        buffer.set(JAVA_SHORT, TYPE, (short) type);
        buffer.set(JAVA_SHORT, FLAGS, (short) (NLM_F_REQUEST | flags));
        buffer.set(JAVA_INT, SEQUENCE, ++sequence);
        MemorySegment.copy(body.bytes(), 0, buffer, JAVA_BYTE, HEADER_BYTES, body.bytes().length);
        Libc.check(action, Libc.SEND.call(state, fd, buffer.address(), length, 0));
        return receive(action, body.headerBytes());
    }

    private List<NetlinkMessage> receive(String action, int headerBytes) throws ErrnoException {
        List<NetlinkMessage> replies = new ArrayList<>();
        int allFlags = 0;
        while (true) {
            int received =
                    Libc.check(action, Libc.RECV.call(state, fd, buffer.address(), BUFFER_BYTES, Libc.MSG_TRUNC));
            if (received > BUFFER_BYTES) {
                throw new ErrnoException(action, Errno.EMSGSIZE);
            }
            for (int at = 0; at < received; at += NetlinkMessage.aligned(buffer.get(JAVA_INT, at))) {
                MemorySegment message = buffer.asSlice(at, buffer.get(JAVA_INT, at));
                if (message.get(JAVA_INT, SEQUENCE) != sequence) {
                    continue;
                }
                allFlags |= message.get(JAVA_SHORT, FLAGS);
                int type = message.get(JAVA_SHORT, TYPE);
                if (type == NLMSG_ERROR || type == NLMSG_DONE) {
                    Libc.check(action, message.get(JAVA_INT, HEADER_BYTES));
                    Libc.check(action, (allFlags & NLM_F_DUMP_INTR) == 0 ? 0 : -Errno.EINTR);
                    return replies;
                }
                replies.add(new NetlinkMessage(
                        headerBytes, message.asSlice(HEADER_BYTES).toArray(JAVA_BYTE)));
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (fd >= 0) {
            Libc.CLOSE.call(state, fd);
            fd = -1;
        }
    }
}
