package io.lnet.testkit.sim;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One end of an in-memory connection. Bytes are unacknowledged until they fit in the other end's receive buffer. */
final class SimulatedSocket implements StreamSocket, ReadySource {
    private static final int MAX_SEGMENT_BYTES = 65_536;

    private static final long RETRANSMISSION_NS = 200_000_000;
    private static final int MTU = 1500;

    /** TCP's initial window. Segments beyond it have not left the host. */
    private static final int SEGMENTS_IN_FLIGHT = 10;

    private final Fabric fabric;
    private final Scheduler scheduler;
    private final SimulatedSockets host;
    private final InetSocketAddress local;
    private final InetSocketAddress remote;
    private final Link near;
    private final Link far;
    private final ArrayDeque<Segment> unsent = new ArrayDeque<>();
    private final ByteQueue received = new ByteQueue();
    private final Runnable transmitter = this::transmit;
    private final Delegated reading = new Delegated();
    private final Delegated writing = new Delegated();
    private @Nullable SimulatedSocket peer;
    private @Nullable SimulatedLoop loop;
    private @Nullable SocketHandler handler;
    private long written;
    private int unacknowledged;
    private int unacknowledgedAtClose;
    private int discarded;
    private long newlyAcknowledged;
    private int newSegments;
    private int newRetransmissions;
    private long waitingSinceNs;
    private int errno;
    private boolean wantsRead;
    private boolean wantsWrite;
    private boolean peerFinished;
    private boolean errorReported;
    private boolean closed;
    private boolean isLent;
    private int detachments;

    /** Bytes on their way; an empty one ends the stream. */
    private static final class Segment {
        private final long arrivalNs;
        private final byte[] bytes;

        Segment(long arrivalNs, byte[] bytes) {
            this.arrivalNs = arrivalNs;
            this.bytes = bytes;
        }
    }

    /** A read or a write that happens in a step of another loop. */
    private final class Delegated {
        private @Nullable IntSupplier due;
        private boolean isUntold;
        private int result;

        void start(EventLoop helper, IntSupplier call, Consumer<SocketHandler> tell) {
            SimulatedLoop home = Objects.requireNonNull(loop);
            int stay = detachments;
            due = call;
            isUntold = true;
            helper.execute(() -> {
                complete();
                home.execute(() -> {
                    if (stay == detachments && handler != null && !errorReported) {
                        isUntold = false;
                        tell.accept(handler);
                    }
                });
            });
        }

        int complete() {
            IntSupplier call = due;
            if (call != null) {
                due = null;
                isLent = true;
                result = call.getAsInt();
                isLent = false;
            }
            return result;
        }
    }

    SimulatedSocket(Fabric fabric, SimulatedSockets host, InetSocketAddress local, InetSocketAddress remote) {
        this.fabric = fabric;
        this.host = host;
        this.local = local;
        this.remote = remote;
        scheduler = fabric.scheduler();
        near = fabric.link(local.getAddress());
        far = fabric.link(remote.getAddress());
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
    public void attach(EventLoop newLoop, SocketHandler newHandler) {
        if (loop != null || closed) {
            throw scheduler.misuse("attach of a socket that is " + (closed ? "closed" : "attached to " + loop));
        }
        SimulatedLoop owner = (SimulatedLoop) newLoop;
        owner.checkInLoop("attach");
        loop = owner;
        handler = newHandler;
        wantsRead = true;
        wantsWrite = false;
        changed();
    }

    @Override
    public void detach() {
        checkOwner();
        reading.complete();
        writing.complete();
        reading.isUntold = false;
        detachments++;
        loop = null;
        handler = null;
    }

    @Override
    public void wantRead(boolean wanted) {
        checkOwner();
        wantsRead = wanted;
        changed();
    }

    @Override
    public void wantWrite(boolean wanted) {
        checkOwner();
        wantsWrite = wanted;
        changed();
    }

    @Override
    public int read(IoVector into) {
        checkOwner();
        if (closed) {
            return -Errno.EBADF;
        }
        if (into.totalBytes() == 0) {
            return 0;
        }
        if (received.size() == 0) {
            return peerFinished ? END_OF_STREAM : -errno;
        }
        int total = fabric.cut(Math.min(received.size(), into.totalBytes()));
        for (int i = 0, left = total; left > 0; i++) {
            int bytes = Math.min(left, into.length(i));
            received.moveTo(into.segment(i), into.offset(i), bytes);
            left -= bytes;
        }
        scheduler.noteProgress();
        if (peer != null) {
            peer.transmit();
        }
        return total;
    }

    @Override
    public int write(IoVector from) {
        checkOwner();
        if (closed || errno != 0) {
            return closed ? -Errno.EBADF : -errno;
        }
        int total = fabric.cut(Math.min(room(), from.totalBytes()));
        int limit = Math.min(
                Math.min(MAX_SEGMENT_BYTES, fabric.bufferBytes()), Math.min(near.segmentBytes(), far.segmentBytes()));
        for (int i = 0, left = total; left > 0; i++) {
            int length = Math.min(left, from.length(i));
            for (int done = 0; done < length; done += limit) {
                byte[] bytes = new byte[Math.min(limit, length - done)];
                MemorySegment.copy(from.segment(i), JAVA_BYTE, from.offset(i) + done, bytes, 0, bytes.length);
                enqueue(bytes);
            }
            left -= length;
            scheduler.noteProgress();
        }
        written += total;
        transmit();
        return total;
    }

    @Override
    public int read(Pipe into, int bytes) {
        return ((SimulatedPipe) into).takeFrom(this, bytes);
    }

    @Override
    public int write(IoVector head, Pipe from, int offset) {
        return ((SimulatedPipe) from).giveTo(this, head, offset, from.size() - offset);
    }

    @Override
    public void delegateRead(EventLoop helper, MemorySegment into, long offset, int bytes) {
        delegateRead(helper, () -> read(new IoVector(1).add(into, offset, bytes)));
    }

    @Override
    public void delegateRead(EventLoop helper, Pipe into, int bytes) {
        delegateRead(helper, () -> read(into, bytes));
    }

    private void delegateRead(EventLoop helper, IntSupplier call) {
        wantRead(false);
        reading.start(helper, call, target -> {
            wantRead(true);
            target.onReadable();
        });
    }

    @Override
    public int finishRead() {
        return reading.complete();
    }

    @Override
    public void delegateWrite(EventLoop helper, MemorySegment from, long offset, int bytes) {
        delegateWrite(helper, () -> write(new IoVector(1).add(from, offset, bytes)));
    }

    @Override
    public void delegateWrite(EventLoop helper, Pipe from, int offset, int bytes) {
        delegateWrite(helper, () -> ((SimulatedPipe) from).giveTo(this, new IoVector(0), offset, bytes));
    }

    private void delegateWrite(EventLoop helper, IntSupplier call) {
        wantWrite(false);
        writing.start(helper, call, target -> {
            wantWrite(true);
            target.onWritable();
        });
    }

    @Override
    public int finishWrite() {
        return writing.complete();
    }

    @Override
    public long writtenBytes() {
        return written;
    }

    @Override
    public int unacknowledgedBytes() {
        checkOwner();
        return closed ? unacknowledgedAtClose : unacknowledged;
    }

    @Override
    public int untransmittedBytes() {
        checkOwner();
        return closed || errno != 0 ? discarded : beyondTheWindow();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void addPathSignals(PathSignals signals) {
        checkOwner();
        signals.addTraffic(newlyAcknowledged, newSegments, newRetransmissions);
        signals.addWait(unacknowledged, timeoutsInARow());
        signals.addRoute(2 * (arrivalNs(0) - scheduler.nowNs()), MTU);
        newlyAcknowledged = 0;
        newSegments = 0;
        newRetransmissions = 0;
    }

    @Override
    public void keepAlive(int idleSeconds, int intervalSeconds, int probes) {
        checkOwner();
    }

    @Override
    public void typeOfService(int tos) {
        checkOwner();
    }

    @Override
    public void bufferSizes(int sendBytes, int receiveBytes) {
        checkOwner();
    }

    @Override
    public void close() {
        detach();
        if (closed) {
            return;
        }
        closed = true;
        unacknowledgedAtClose = unacknowledged;
        if (timeoutsInARow() >= PathSignals.TIMEOUTS_OF_SILENCE) {
            // What has left may yet arrive.
            discarded = beyondTheWindow();
            while (unsent.size() > SEGMENTS_IN_FLIGHT) {
                unsent.removeLast();
            }
        }
        host.noteClosed();
        fabric.remove(this);
        received.clear();
        if (peer != null && errno == 0) {
            enqueue(new byte[0]);
            transmit();
            peer.transmit();
        }
    }

    @Override
    public boolean dispatch(SimulatedLoop caller) {
        SocketHandler target = handler;
        if (!caller.equals(loop) || target == null || errorReported) {
            return false;
        }
        try {
            return callHandler(target);
        } catch (RuntimeException | Error bug) {
            caller.report(bug);
            if (target.equals(handler) && !errorReported) {
                errorReported = true;
                target.onError(Errno.EIO);
            }
            return false;
        }
    }

    private boolean callHandler(SocketHandler target) {
        boolean readable = wantsRead && (received.size() > 0 || (peerFinished && errno == 0));
        boolean writable = wantsWrite && errno == 0 && room() > 0;
        if (readable && (!writable || scheduler.random().nextBoolean())) {
            target.onReadable();
        } else if (writable) {
            target.onWritable();
        } else if (errno != 0 && !reading.isUntold) {
            errorReported = true;
            target.onError(errno);
        } else {
            return false;
        }
        return true;
    }

    boolean isConnecting() {
        return peer == null && errno == 0 && !closed;
    }

    boolean isCutOff() {
        return !near.passes() || !far.passes() || near.isSeparatedFrom(far);
    }

    /** Whether the other end has closed or the connection has broken, even if bytes are still unread. */
    boolean isEnded() {
        return peerFinished || errno != 0;
    }

    int errno() {
        return errno;
    }

    int unreadBytes() {
        return received.size();
    }

    long arrivalNs(int bytes) {
        long leftNs = near.cross(scheduler.nowNs(), bytes);
        return near.equals(far) ? leftNs : far.cross(leftNs, bytes);
    }

    void establish(SimulatedSocket other) {
        peer = other;
        changed();
    }

    /** Breaks this end. What it has received can still be read. */
    void fail(int cause) {
        if (errno == 0) {
            errno = cause;
            discarded = closed ? discarded : beyondTheWindow();
            unsent.clear();
            fabric.remove(this);
            changed();
        }
    }

    /** Breaks both ends, as a reset does. */
    void abort() {
        fail(Errno.ECONNRESET);
        if (peer != null) {
            peer.fail(peer.peerFinished ? Errno.EPIPE : Errno.ECONNRESET);
        }
    }

    boolean belongsTo(SimulatedSockets owner) {
        return host.equals(owner);
    }

    /** Its process is gone. Without a reset, the other end finds out when its next bytes arrive. */
    void vanish(boolean resets) {
        if (resets) {
            abort();
        } else {
            fail(Errno.ECONNRESET);
            if (peer != null) {
                peer.transmit();
            }
        }
    }

    /** While it is cut off, its timeouts double as TCP's do. */
    private int timeoutsInARow() {
        long waited = unsent.isEmpty() || !isCutOff() ? 0 : (scheduler.nowNs() - waitingSinceNs) / RETRANSMISSION_NS;
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(waited + 1);
    }

    private int beyondTheWindow() {
        return unsent.size() <= SEGMENTS_IN_FLIGHT
                ? 0
                : unacknowledged
                        - unsent.stream()
                                .limit(SEGMENTS_IN_FLIGHT)
                                .mapToInt(segment -> segment.bytes.length)
                                .sum();
    }

    private int room() {
        return peer == null ? 0 : Math.max(0, fabric.bufferBytes() - unacknowledged);
    }

    private void enqueue(byte[] bytes) {
        long arrivalNs = arrivalNs(bytes.length);
        int lossPercent = Math.max(near.lossPercent(), far.lossPercent());
        newSegments++;
        if (lossPercent > 0 && scheduler.random().nextInt(100) < lossPercent) {
            arrivalNs += RETRANSMISSION_NS;
            newSegments++;
            newRetransmissions++;
        }
        waitingSinceNs = unsent.isEmpty() ? scheduler.nowNs() : waitingSinceNs;
        unsent.add(new Segment(arrivalNs, bytes));
        unacknowledged += bytes.length;
        if (arrivalNs > scheduler.nowNs()) {
            scheduler.at(arrivalNs, transmitter);
        }
    }

    private void transmit() {
        SimulatedSocket other = peer;
        while (other != null && !unsent.isEmpty() && unsent.element().arrivalNs <= scheduler.nowNs()) {
            if (isCutOff()) {
                fabric.stall(transmitter);
                return;
            }
            byte[] bytes = unsent.element().bytes;
            if (bytes.length == 0) {
                other.peerFinished = true;
            } else if (other.closed || other.errno != 0) {
                other.abort();
                return;
            } else if (other.received.size() > 0 && other.received.size() + bytes.length > fabric.bufferBytes()) {
                return;
            } else {
                other.received.add(bytes);
            }
            unsent.remove();
            unacknowledged -= bytes.length;
            newlyAcknowledged += bytes.length;
            waitingSinceNs = scheduler.nowNs();
            other.changed();
            changed();
        }
    }

    private void changed() {
        if (loop != null) {
            loop.poll(this);
        }
    }

    private void checkOwner() {
        if (loop != null && !isLent) {
            loop.checkInLoop("a socket");
        }
    }
}
