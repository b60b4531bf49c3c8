package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A TCP socket's descriptor. A read or write is one system call. */
final class NativeSocket implements StreamSocket {
    private static final Logger LOG = LoggerFactory.getLogger(NativeSocket.class);
    private static final int CLOSED = -1;
    private static final int HIGHEST_TTL = 255;

    private final NativeSockets owner;
    private final InetSocketAddress local;
    private final InetSocketAddress remote;
    private final TcpInfo tcpInfo = new TcpInfo();
    private int fd;
    private long writtenBytes;
    private int unacknowledgedAtClose;
    private int discardedAtClose;
    private @Nullable Attachment attachment;

    /** The kernel tells a connection's error only once, to whichever call comes first. */
    private int errno;

    private boolean errorReported;

    /** Null until a pipe is first offered. */
    private @Nullable Boolean mayPipe;

    private boolean hasJustPiped;

    /** These two are null unless a call has been delegated and its result not yet taken in. */
    private @Nullable DelegatedCall reading;

    private @Nullable DelegatedCall writing;
    private int readResult;
    private int writeResult;

    NativeSocket(NativeSockets owner, int fd, InetSocketAddress local, InetSocketAddress remote, int errno) {
        this.owner = owner;
        this.fd = fd;
        this.local = local;
        this.remote = remote;
        this.errno = errno;
    }

    @Override
    public InetSocketAddress localAddress() {
        return local;
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return remote;
    }

    @Override
    public void attach(EventLoop loop, SocketHandler handler) {
        if (attachment != null || fd == CLOSED) {
            throw new IllegalStateException(
                    "the socket to " + remote + " is " + (fd == CLOSED ? "closed" : "attached"));
        }
        attachment = new Attachment((NativeLoop) loop, handler);
        if (errorReported) {
            attachment.cancel();
        } else {
            attachment.want(Interest.READ, true);
        }
    }

    @Override
    public void detach() {
        if (attachment != null) {
            finishRead();
            finishWrite();
            attachment.cancel();
            attachment.lowWater.clear();
            attachment.cancelTelling();
            attachment = null;
        }
    }

    @Override
    public void wantRead(boolean wanted) {
        want(Interest.READ, wanted);
    }

    @Override
    public void wantWrite(boolean wanted) {
        want(Interest.WRITE, wanted);
    }

    @Override
    public int read(IoVector into) {
        if (into.count() == 0) {
            return 0;
        }
        hasJustPiped = false;
        return received(syscalls().receive(fd, into));
    }

    @Override
    public int read(Pipe into, int bytes) {
        checkInLoop();
        hasJustPiped = true;
        return mayPipe() ? received(((NativePipe) into).takeFrom(fd, bytes)) : Pipe.FULL;
    }

    private boolean mayPipe() {
        if (mayPipe == null) {
            mayPipe = !owner.mayBeLentPages();
        }
        return mayPipe;
    }

    @Override
    public void delegateRead(EventLoop helper, MemorySegment into, long offset, int bytes) {
        DelegatedCall call = attached().beginDelegatedRead();
        call.start(helper, into, offset, bytes);
        reading = call;
    }

    @Override
    public void delegateRead(EventLoop helper, Pipe into, int bytes) {
        if (mayPipe()) {
            DelegatedCall call = attached().beginDelegatedRead();
            call.start(helper, (NativePipe) into, 0, bytes);
            reading = call;
        } else {
            readResult = Pipe.FULL;
            wantRead(false);
            Attachment stay = attached();
            stay.loop.execute(() -> stay.tellDone(Interest.READ));
        }
    }

    @Override
    public int finishRead() {
        DelegatedCall call = reading;
        if (call != null) {
            reading = null;
            readResult = received(call.complete());
        }
        return readResult;
    }

    @Override
    public void delegateWrite(EventLoop helper, MemorySegment from, long offset, int bytes) {
        DelegatedCall call = attached().beginDelegatedWrite();
        call.start(helper, from, offset, bytes);
        writing = call;
    }

    @Override
    public void delegateWrite(EventLoop helper, Pipe from, int offset, int bytes) {
        DelegatedCall call = attached().beginDelegatedWrite();
        call.start(helper, (NativePipe) from, offset, bytes);
        writing = call;
    }

    @Override
    public int finishWrite() {
        DelegatedCall call = writing;
        if (call != null) {
            writing = null;
            writeResult = taken(call.complete());
        }
        return writeResult;
    }

    private Attachment attached() {
        checkInLoop();
        return Objects.requireNonNull(attachment, "the socket is not attached");
    }

    @Override
    public void expect(int bytes) {
        if (attachment != null) {
            attachment.lowWater.expect(bytes, hasJustPiped);
        }
    }

    private int received(int result) {
        if (result == 0) {
            // EPIPE means that the peer had closed in order before it reset.
            return errno == 0 || errno == Errno.EPIPE ? END_OF_STREAM : -errno;
        }
        return result > 0 || result == Pipe.FULL ? result : failure(-result);
    }

    @Override
    public int write(IoVector from) {
        if (from.count() == 0) {
            return 0;
        }
        int result = syscalls().send(fd, from, false);
        return taken(result);
    }

    @Override
    public int write(IoVector head, Pipe from, int offset) {
        Syscalls syscalls = syscalls();
        int ofHead = head.count() == 0 ? 0 : syscalls.send(fd, head, true);
        if (ofHead < head.totalBytes()) {
            return taken(ofHead);
        }
        writtenBytes += ofHead;
        int ofPipe = taken(((NativePipe) from).giveTo(fd, offset, from.size() - offset));
        return ofPipe < 0 && ofHead == 0 ? ofPipe : ofHead + Math.max(0, ofPipe);
    }

    private int taken(int result) {
        if (result == -Errno.EPIPE) {
            // A delegated read may have been told the cause.
            finishRead();
        }
        writtenBytes += Math.max(0, result);
        return result >= 0 ? result : failure(-result);
    }

    @Override
    public long writtenBytes() {
        // The counts of what is written and what is still queued must agree.
        finishWrite();
        return writtenBytes;
    }

    @Override
    public int unacknowledgedBytes() {
        finishWrite();
        return isClosed() ? unacknowledgedAtClose : syscalls().queuedBytes(fd, Libc.SIOCOUTQ);
    }

    @Override
    public long deliveredBytes() {
        int waiting = unacknowledgedBytes();
        MemorySegment info = waiting == 0 || isClosed() ? null : syscalls().tcpInfo(fd);
        return tcpInfo.delivered(writtenBytes() - waiting, waiting, info);
    }

    @Override
    public int untransmittedBytes() {
        finishWrite();
        return isClosed() ? discardedAtClose : syscalls().queuedBytes(fd, Libc.SIOCOUTQNSD);
    }

    @Override
    public boolean isClosed() {
        return fd == CLOSED;
    }

    @Override
    public void addPathSignals(PathSignals signals) {
        MemorySegment info = syscalls().tcpInfo(fd);
        if (info != null) {
            tcpInfo.addTo(signals, info, unacknowledgedBytes());
        }
    }

    @Override
    public void keepAlive(int idleSeconds, int intervalSeconds, int probes) {
        set(SocketOption.TCP_KEEPIDLE, idleSeconds);
        set(SocketOption.TCP_KEEPINTVL, intervalSeconds);
        set(SocketOption.TCP_KEEPCNT, probes);
        set(SocketOption.SO_KEEPALIVE, 1);
    }

    @Override
    public void typeOfService(int tos) {
        set(isIpv6() ? SocketOption.IPV6_TCLASS : SocketOption.IP_TOS, tos);
    }

    @Override
    public void bufferSizes(int sendBytes, int receiveBytes) {
        sizeBuffer(SocketOption.SO_SNDBUF, sendBytes, "wmem_max");
        sizeBuffer(SocketOption.SO_RCVBUF, receiveBytes, "rmem_max");
    }

    /** Linux would cut a larger size to the limit, which is far below what it reaches by itself. */
    private void sizeBuffer(SocketOption option, int bytes, String limit) {
        if (bytes == 0) {
            return;
        }
        if (bytes <= SocketLimits.of(limit)) {
            set(option, bytes);
        } else if (owner.isFirstRefusalOf(option)) {
            LOG.warn("Socket buffers of {} bytes exceed net.core.{}, so Linux sizes them itself", bytes, limit);
        }
    }

    @Override
    public void close() {
        detach();
        if (fd != CLOSED) {
            unacknowledgedAtClose = unacknowledgedBytes();
            if (unacknowledgedAtClose > 0 && (errno != 0 || isSilent())) {
                discardUntransmitted();
            }
            // Closing over unread bytes would reset the connection and drop what is still to be sent.
            Syscalls.current().discardUnread(fd);
            owner.close(fd);
            fd = CLOSED;
        }
    }

    private boolean isSilent() {
        MemorySegment info = syscalls().tcpInfo(fd);
        return info != null && TcpInfo.timeoutsInARow(info) >= PathSignals.TIMEOUTS_OF_SILENCE;
    }

    private void discardUntransmitted() {
        if (syscalls().resetOnClose(fd) == 0) {
            // This shuts out acknowledgements, one of which could set more bytes going between the count and the close.
            set(isIpv6() ? SocketOption.IPV6_MINHOPCOUNT : SocketOption.IP_MINTTL, HIGHEST_TTL);
            discardedAtClose = untransmittedBytes();
        }
    }

    private boolean isIpv6() {
        return local.getAddress() instanceof Inet6Address;
    }

    private void want(int event, boolean wanted) {
        if (attachment != null && !errorReported) {
            attachment.loop.checkInLoop();
            attachment.want(event, wanted);
        }
    }

    private Syscalls syscalls() {
        checkInLoop();
        return Syscalls.current();
    }

    private void checkInLoop() {
        if (attachment != null) {
            attachment.loop.checkInLoop();
        }
    }

    private int failure(int cause) {
        if (cause == Errno.EAGAIN || cause == Errno.EINTR) {
            return 0;
        }
        if (errno == 0) {
            errno = cause;
        }
        return fd == CLOSED ? -Errno.EBADF : -errno;
    }

    private void set(SocketOption option, int value) {
        int result = syscalls().set(fd, option, value);
        if (result < 0 && owner.isFirstRefusalOf(option)) {
            LOG.warn("Cannot set {} to {} on the socket to {}: {}", option, value, remote, Errno.describe(-result));
        }
    }

    /** One stay on a loop. Each has its own object, so that the previous loop shares nothing with the next. */
    private final class Attachment extends Interest {
        private final SocketHandler handler;
        private final LowWaterMark lowWater;

        private @Nullable DelegatedCall reads;
        private @Nullable DelegatedCall writes;

        Attachment(NativeLoop loop, SocketHandler handler) {
            super(loop, fd);
            this.handler = handler;
            lowWater = new LowWaterMark(loop, bytes -> set(SocketOption.SO_RCVLOWAT, bytes));
        }

        DelegatedCall beginDelegatedRead() {
            want(READ, false);
            if (reads == null) {
                reads = new DelegatedCall(loop, fd, false, () -> tellDone(READ));
            }
            return reads;
        }

        DelegatedCall beginDelegatedWrite() {
            want(WRITE, false);
            if (writes == null) {
                writes = new DelegatedCall(loop, fd, true, () -> tellDone(WRITE));
            }
            return writes;
        }

        void cancelTelling() {
            if (reads != null) {
                reads.cancelTelling();
            }
            if (writes != null) {
                writes.cancelTelling();
            }
        }

        private void tellDone(int event) {
            if (equals(attachment) && !errorReported) {
                want(event, true);
                onEvents(event);
            }
        }

        @Override
        void onEvents(int events) {
            try {
                dispatch(events);
            } catch (RuntimeException | Error bug) {
                loop.report(bug);
                fail(Errno.EIO);
            }
        }

        private void dispatch(int events) {
            if ((events & BROKEN) != 0) {
                onBroken();
                return;
            }
            if (wants(events & READ)) {
                handler.onReadable();
            }
            if (wants(events & WRITE)) {
                handler.onWritable();
            }
        }

        @Override
        void onUnwatchable() {
            fail(Errno.ENOMEM);
        }

        private void fail(int cause) {
            if (equals(attachment) && !errorReported) {
                errno = cause;
                reportError();
            }
        }

        /** We never shut down one direction, so a hang-up too means that the connection is gone. */
        private void onBroken() {
            // A delegated call may have taken the last bytes, or the error. The kernel repeats the event.
            if (reads != null && reads.tell()) {
                return;
            }
            finishWrite();
            Syscalls syscalls = Syscalls.current();
            if (errno == 0) {
                int pending = syscalls.get(fd, SocketOption.SO_ERROR);
                errno = pending > 0 ? pending : Errno.ECONNRESET;
            }
            // A peer's last words, such as why it refused us, come before the error.
            if (wants(READ) && syscalls.queuedBytes(fd, Libc.SIOCINQ) > 0) {
                handler.onReadable();
            } else {
                reportError();
            }
        }

        private void reportError() {
            errorReported = true;
            cancel();
            handler.onError(errno);
        }
    }
}
