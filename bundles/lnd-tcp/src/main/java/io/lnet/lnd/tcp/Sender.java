package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.Pipe;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A connection's outgoing half. Frames queue until the loop's batch ends, and then leave in one gathering write, each
 * payload but the smallest from the router's own memory. Headers are laid out afresh for every write, so none are stored.
 */
final class Sender {
    /** Far more zero-copy ACKs than a peer's credits could make it wait for. */
    static final int MAX_QUEUED_NOOPS = 4096;

    /** Up to this size, copying a payload behind its headers costs less than the kernel takes for another range. */
    private static final int INLINE_BYTES = 512;

    static final int SCRATCH_BYTES = TcpLane.FRAMES_PER_WRITE * (Frame.MAX_LNET_BYTES + INLINE_BYTES);

    private static final int BYTES_PER_WRITE = 2 * Header.MTU;
    private static final int WRITES_PER_FLUSH = 2;
    private static final int PROGRESS_CHECKS_PER_TIMEOUT = 4;

    private enum State {
        IDLE,
        FLUSH_DEFERRED,
        AWAITING_ROOM,
        CLOSED
    }

    private final TcpLane lane;
    private final Connection connection;
    final TransmitQueue queue = new TransmitQueue();
    private final Runnable flushTask;
    private State state = State.IDLE;
    /** The rest of the acceptor's HELLO, which goes before any frame. */
    @Nullable
    ByteBuffer greeting;
    /** How much of the first queued frame TCP has taken. */
    int firstWritten;

    long queuedBytes;
    int queuedNoops;
    long writtenBytes;
    /** Whether data may be unsent or unacknowledged. Only then do the next two fields mean anything. */
    boolean watchingProgress;

    long acknowledgedBytes;
    long lastProgressNs;

    /** What had been written at the last look that found all of it acknowledged. */
    private long settledBytes;

    Sender(TcpLane lane, Connection connection) {
        this.lane = lane;
        this.connection = connection;
        this.flushTask = connection::flushOrFail;
    }

    void greet(Hello hello) {
        greeting = ByteBuffer.wrap(hello.encode());
        flushSoon();
    }

    void enqueue(Transmit transmit) {
        if (connection.version == Hello.V2 && lane.tunables.checksums()) {
            transmit.computeChecksum(lane.headerScratch.memory());
        }
        queue.add(transmit);
        queuedBytes += transmit.frameBytes();
        flushSoon();
    }

    void enqueueAck(long cookie) throws ProtocolViolation {
        boolean lastIsUntouched = queue.size() > (firstWritten == 0 ? 0 : 1);
        if (connection.version != Hello.V2
                && lastIsUntouched
                && queue.last().message == null
                && Cookies.merge(queue.last(), cookie)) {
            return;
        }
        if (queuedNoops >= MAX_QUEUED_NOOPS) {
            throw new ProtocolViolation("it asks for zero-copy ACKs and does not read them");
        }
        enqueueNoop(cookie);
    }

    void enqueueKeepalive() {
        if (queue.isEmpty()) {
            lane.count(Counter.KEEPALIVES_SENT);
            enqueueNoop(Cookies.KEEPALIVE);
        }
    }

    private void enqueueNoop(long cookie) {
        Transmit noop = lane.newTransmit(null);
        noop.cookie1 = cookie;
        queuedNoops++;
        enqueue(noop);
    }

    private void flushSoon() {
        if (state == State.IDLE) {
            state = State.FLUSH_DEFERRED;
            lane.loop.defer(flushTask);
        }
    }

    void flush() {
        if (state == State.CLOSED) {
            return;
        }
        watchProgress();
        int errno = greeting == null ? 0 : lane.handshakeIo.write(connection.socket, greeting);
        if (errno == 0 && (greeting == null || !greeting.hasRemaining())) {
            greeting = null;
            errno = writeFrames();
        }
        if (errno != 0) {
            connection.onError(errno);
            return;
        }
        boolean more = hasUnsent();
        if (more != (state == State.AWAITING_ROOM)) {
            connection.socket.wantWrite(more);
        }
        state = more ? State.AWAITING_ROOM : State.IDLE;
    }

    private boolean hasUnsent() {
        return greeting != null || !queue.isEmpty();
    }

    /** Returns 0 or an error number. */
    private int writeFrames() {
        for (int writes = 0; writes < WRITES_PER_FLUSH && !queue.isEmpty(); writes++) {
            Pipe pipe = gather();
            int offered = lane.vector.totalBytes();
            int taken;
            if (pipe == null) {
                taken = connection.socket.write(lane.vector);
            } else {
                // The vector is empty only if the piped frame is the first, and its headers have gone.
                int piped = offered > 0 ? 0 : firstWritten - queue.first().headerBytes();
                offered += pipe.size() - piped;
                taken = connection.socket.write(lane.vector, pipe, piped);
            }
            lane.count(Counter.WRITES);
            if (taken < 0) {
                return -taken;
            }
            advance(taken);
            if (taken < offered) {
                break;
            }
        }
        return 0;
    }

    /** Fills the lane's vector. If the last frame's payload is in a pipe, it is left out, and the pipe is returned. */
    private @Nullable Pipe gather() {
        IoVector vector = lane.vector.clear();
        MemorySegment scratch = lane.headerScratch.memory();
        int used = 0;
        int skip = firstWritten;
        Transmit transmit = queue.first();
        for (int frames = 0;
                transmit != null && frames < TcpLane.FRAMES_PER_WRITE && vector.totalBytes() < BYTES_PER_WRITE;
                frames++) {
            int headerSkip = Math.min(skip, transmit.headerBytes());
            transmit.writeHeaders(scratch, used);
            vector.add(scratch, (long) used + headerSkip, transmit.headerBytes() - headerSkip);
            used += transmit.headerBytes();
            Message message = transmit.message;
            if (message != null && message.pipe() != null) {
                return message.pipe();
            }
            if (message != null && transmit.payloadBytes() > 0) {
                int payloadSkip = skip - headerSkip;
                int left = transmit.payloadBytes() - payloadSkip;
                if (left > INLINE_BYTES) {
                    vector.add(message.slab().memory(), message.offset() + payloadSkip, left);
                } else {
                    MemorySegment.copy(message.slab().memory(), message.offset() + payloadSkip, scratch, used, left);
                    vector.add(scratch, used, left);
                    used += left;
                }
            }
            skip = 0;
            transmit = transmit.next;
        }
        return null;
    }

    private void advance(int taken) {
        writtenBytes += taken;
        queuedBytes -= taken;
        firstWritten += taken;
        while (!queue.isEmpty() && firstWritten >= queue.first().frameBytes()) {
            Transmit transmit = queue.remove();
            firstWritten -= transmit.frameBytes();
            if (transmit.message == null) {
                queuedNoops--;
            } else if (transmit.message.pipe() != null) {
                lane.count(Counter.PAYLOADS_SPLICED);
            }
            connection.peer.written(transmit, connection.socket, firstWritten);
        }
    }

    private void watchProgress() {
        if (!watchingProgress) {
            watchingProgress = true;
            acknowledgedBytes = writtenBytes;
            lastProgressNs = lane.loop.nowNs();
            checkProgressLater();
        }
    }

    private void checkProgressLater() {
        long timeoutNs = lane.timeoutNs();
        connection.peer.wakeBy(
                Math.min(lane.loop.nowNs() + timeoutNs / PROGRESS_CHECKS_PER_TIMEOUT, lastProgressNs + timeoutNs));
    }

    /** Whether the peer's TCP has acknowledged nothing for the timeout, though there is data for it. */
    boolean isStalled() {
        if (!watchingProgress) {
            return false;
        }
        int unacknowledged = connection.socket.unacknowledgedBytes();
        if (unacknowledged == 0 && !hasUnsent()) {
            watchingProgress = false;
            return false;
        }
        long nowNs = lane.loop.nowNs();
        if (writtenBytes - unacknowledged > acknowledgedBytes) {
            acknowledgedBytes = writtenBytes - unacknowledged;
            lastProgressNs = nowNs;
        } else if (nowNs - lastProgressNs >= lane.timeoutNs()) {
            return true;
        }
        checkProgressLater();
        return false;
    }

    /** An idle connection has nothing to tell, and is spared the system calls. */
    void addPathSignals(PathSignals signals) {
        if (writtenBytes != settledBytes) {
            long before = signals.unacknowledgedBytes();
            connection.socket.addPathSignals(signals);
            settledBytes = signals.unacknowledgedBytes() == before ? writtenBytes : settledBytes;
        }
    }

    /** Hands back the messages of which TCP has taken nothing. */
    void recall() {
        boolean begun = firstWritten > 0;
        for (int left = queue.size(); left > 0; left--, begun = false) {
            Transmit transmit = queue.remove();
            if (begun || transmit.message == null) {
                queue.add(transmit);
            } else {
                queuedBytes -= transmit.frameBytes();
                lane.finish(transmit, Errno.EAGAIN, HealthStatus.NONE);
            }
        }
    }

    /** Starts on what a predecessor left unsent. */
    void carryOn() {
        if (hasUnsent()) {
            flushSoon();
        }
    }

    /** Makes a flush that is already deferred do nothing. */
    void stop() {
        state = State.CLOSED;
    }
}
