package io.lnet.lnd.tcp.transfer;

import io.lnet.api.Errno;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.wire.Cookies;
import io.lnet.lnd.tcp.wire.Hello;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection's outgoing half. Frames queue until the loop's batch ends, and then leave in one gathering write, each
 * payload but the smallest from the router's own memory. Headers are laid out afresh for every write, so none are stored.
 */
final class Sender implements HandedOver {
    /** Far more zero-copy ACKs than a peer's credits could make it wait for. */
    static final int MAX_QUEUED_NOOPS = 4096;

    private static final int BYTES_PER_WRITE = 2 * Header.MTU;
    private static final int WRITES_PER_FLUSH = 2;

    private enum State {
        IDLE,
        FLUSH_DEFERRED,
        AWAITING_ROOM,
        /** Another loop is writing the first frame's payload. */
        DELEGATED,
        CLOSED
    }

    private final LaneContext context;
    private final Workspace workspace;
    private final Transmits transmits;
    private final AwaitedAcks acks;
    private final DeadlineTimer deadlines;
    private final StreamSocket socket;
    private final HelperLoop helper;
    private final int version;
    private final IntConsumer onError;
    private final SendProgress progress;
    private final TransmitList<Transmit> queue = new TransmitList<>();
    private final Runnable flushTask = this::flushOrFail;
    private State state = State.IDLE;
    /** The rest of the acceptor's HELLO, which goes before any frame. */
    private @Nullable ByteBuffer greeting;
    /** How much of the first queued frame TCP has taken. */
    private int firstWritten;

    private long queuedBytes;
    private int queuedNoops;

    Sender(
            LaneContext context,
            Workspace workspace,
            Transmits transmits,
            AwaitedAcks acks,
            DeadlineTimer deadlines,
            ConnectionTerms terms,
            HelperLoop helper,
            IntConsumer onError) {
        this.helper = helper;
        this.context = context;
        this.workspace = workspace;
        this.transmits = transmits;
        this.acks = acks;
        this.deadlines = deadlines;
        this.socket = terms.socket();
        this.version = terms.version();
        this.onError = onError;
        this.progress = new SendProgress(context, deadlines, socket);
    }

    long queuedBytes() {
        return queuedBytes;
    }

    boolean hasFrames() {
        return !queue.isEmpty();
    }

    private Transmit firstQueued() {
        return Objects.requireNonNull(queue.first());
    }

    /** After a bug, nobody can tell how much of a frame has been written. */
    private void flushOrFail() {
        try {
            flush();
        } catch (RuntimeException | Error bug) {
            context.host().survived(bug);
            onError.accept(Errno.EIO);
        }
    }

    void greet(Hello hello) {
        greeting = ByteBuffer.wrap(hello.encode());
        flushSoon();
    }

    void enqueue(Transmit transmit) {
        transmit.version = version;
        transmit.deadlineNs = context.nowNs() + context.timeoutNs();
        if (version == Hello.V2 && context.tunables().checksums()) {
            transmit.computeChecksum(workspace.headerScratch.memory());
        }
        queue.add(transmit);
        queuedBytes += transmit.frameBytes();
        flushSoon();
    }

    void enqueueAck(long cookie) throws ProtocolViolation {
        boolean lastIsUntouched = queue.size() > (firstWritten == 0 ? 0 : 1);
        Transmit last = queue.last();
        if (version != Hello.V2 && lastIsUntouched && last != null && last.message == null && last.mergeAck(cookie)) {
            return;
        }
        if (queuedNoops >= MAX_QUEUED_NOOPS) {
            throw new ProtocolViolation("it asks for zero-copy ACKs and does not read them");
        }
        enqueueNoop(cookie);
    }

    void enqueueKeepalive() {
        if (queue.isEmpty()) {
            context.count(Counter.KEEPALIVES_SENT);
            enqueueNoop(Cookies.KEEPALIVE);
        }
    }

    private void enqueueNoop(long cookie) {
        Transmit noop = transmits.take(null);
        noop.cookie1 = cookie;
        queuedNoops++;
        enqueue(noop);
    }

    private void flushSoon() {
        if (state == State.IDLE) {
            state = State.FLUSH_DEFERRED;
            context.loop().defer(flushTask);
        }
    }

    void flush() {
        if (state == State.CLOSED) {
            return;
        }
        progress.watch();
        int errno = state == State.DELEGATED ? finishDelegatedWrite() : writeAll();
        if (errno != 0) {
            onError.accept(errno);
            return;
        }
        if (state == State.DELEGATED) {
            return;
        }
        boolean more = hasUnsent();
        if (more != (state == State.AWAITING_ROOM)) {
            socket.wantWrite(more);
        }
        state = more ? State.AWAITING_ROOM : State.IDLE;
    }

    /** Makes one write of what is queued and the burst, unless the socket is busy. Returns whether it has. */
    boolean write(Burst burst) {
        boolean isFree = (state == State.IDLE || state == State.FLUSH_DEFERRED) && greeting == null;
        if (!isFree
                || gather() != null
                || workspace.vector.totalBytes() < queuedBytes
                || workspace.vector.room() == 0) {
            return false;
        }
        try {
            return writeGatheredAnd(burst);
        } catch (RuntimeException | Error bug) {
            // What is still queued may have been written, so it must not be sent again.
            onError.accept(Errno.EIO);
            throw bug;
        }
    }

    private boolean writeGatheredAnd(Burst burst) {
        progress.watch();
        int taken = socket.write(workspace.vector.add(burst.memory(), 0, burst.bytes()));
        context.count(Counter.WRITES);
        if (taken < 0) {
            onError.accept(-taken);
            return false;
        }
        advance(taken);
        if (queue.isEmpty()) {
            int ofBurst = firstWritten;
            queuedBytes = 0;
            firstWritten = 0;
            context.count(Counter.BURSTS_WRITTEN);
            goOnWith(context.host().burstWritten(burst, socket, ofBurst), burst.begunBytes());
        }
        return true;
    }

    private void goOnWith(@Nullable Message begun, int begunBytes) {
        if (begun != null) {
            enqueue(transmits.take(begun));
            firstWritten = begunBytes;
            queuedBytes -= begunBytes;
        }
    }

    private boolean hasUnsent() {
        return greeting != null || !queue.isEmpty();
    }

    /** Returns 0 or an error number, as do the next two. */
    private int writeAll() {
        int errno = greeting == null ? 0 : workspace.handshakeIo().write(socket, greeting);
        if (errno != 0 || (greeting != null && greeting.hasRemaining())) {
            return errno;
        }
        greeting = null;
        return writeFrames();
    }

    private int finishDelegatedWrite() {
        state = State.AWAITING_ROOM;
        int taken = socket.finishWrite();
        context.count(Counter.WRITES);
        if (taken < 0) {
            return -taken;
        }
        advance(taken);
        return firstQueued().frameBytes() - firstWritten > 1 ? 0 : writeFrames();
    }

    private int writeFrames() {
        for (int writes = 0; writes < WRITES_PER_FLUSH && !queue.isEmpty(); writes++) {
            if (firstWritten >= firstQueued().headerBytes()
                    && helper.isWorthWaking(firstQueued().frameBytes() - firstWritten)) {
                delegateWrite();
                break;
            }
            Pipe pipe = gather();
            int offered = workspace.vector.totalBytes();
            int taken;
            if (pipe == null) {
                taken = socket.write(workspace.vector);
            } else {
                // The vector is empty only if the piped frame is the first, and its headers have gone.
                int piped = offered > 0 ? 0 : firstWritten - firstQueued().headerBytes();
                offered += pipe.size() - piped;
                taken = socket.write(workspace.vector, pipe, piped);
            }
            context.count(Counter.WRITES);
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

    private void delegateWrite() {
        Message message = Objects.requireNonNull(firstQueued().message);
        Pipe pipe = message.pipe();
        int offset = firstWritten - firstQueued().headerBytes();
        int bytes = firstQueued().payloadBytes() - offset - 1;
        if (pipe == null) {
            socket.delegateWrite(helper.loop(), message.slab().memory(), message.offset() + offset, bytes);
        } else {
            socket.delegateWrite(helper.loop(), pipe, offset, bytes);
        }
        state = State.DELEGATED;
        context.count(Counter.DELEGATED_CALLS);
    }

    /** Before a handover. If the write has failed, so will the successor's. */
    void takeInDelegatedWrite() {
        if (state == State.DELEGATED) {
            advance(Math.max(0, socket.finishWrite()));
        }
    }

    /** Fills the lane's vector. If the last frame's payload is in a pipe, it is left out, and the pipe is returned. */
    private @Nullable Pipe gather() {
        IoVector vector = workspace.vector.clear();
        MemorySegment scratch = workspace.headerScratch.memory();
        int used = 0;
        int skip = firstWritten;
        Transmit transmit = queue.first();
        for (int frames = 0;
                transmit != null && frames < Workspace.FRAMES_PER_WRITE && vector.totalBytes() < BYTES_PER_WRITE;
                frames++) {
            int headerSkip = Math.min(skip, transmit.headerBytes());
            transmit.writeHeaders(scratch, used);
            vector.add(scratch, (long) used + headerSkip, transmit.headerBytes() - headerSkip);
            used += transmit.headerBytes();
            if (skip < transmit.headerBytes() && helper.isWorthWaking(transmit.payloadBytes())) {
                return null;
            }
            Message message = transmit.message;
            if (message != null && message.pipe() != null) {
                return message.pipe();
            }
            if (message != null && transmit.payloadBytes() > 0) {
                int payloadSkip = skip - headerSkip;
                int left = transmit.payloadBytes() - payloadSkip;
                if (left > Workspace.INLINE_BYTES) {
                    vector.add(message.slab().memory(), message.offset() + payloadSkip, left);
                } else {
                    MemorySegment.copy(message.slab().memory(), message.offset() + payloadSkip, scratch, used, left);
                    vector.add(scratch, used, left);
                    used += left;
                }
            }
            skip = 0;
            transmit = transmit.next();
        }
        return null;
    }

    private void advance(int taken) {
        progress.wrote(taken);
        queuedBytes -= taken;
        firstWritten += taken;
        while (!queue.isEmpty() && firstWritten >= firstQueued().frameBytes()) {
            Transmit transmit = queue.removeFirst();
            firstWritten -= transmit.frameBytes();
            if (transmit.message == null) {
                queuedNoops--;
            } else if (transmit.message.pipe() != null) {
                context.count(Counter.PAYLOADS_SPLICED);
            }
            acks.written(transmit, socket, firstWritten);
        }
    }

    boolean isStalled() {
        return progress.isStalled(hasUnsent(), state == State.DELEGATED);
    }

    void addPathSignals(PathSignals signals) {
        progress.addPathSignals(signals);
    }

    /** Hands back the messages of which TCP has taken nothing. */
    void recall() {
        boolean begun = firstWritten > 0;
        for (int left = queue.size(); left > 0; left--, begun = false) {
            Transmit transmit = queue.removeFirst();
            if (begun || transmit.message == null) {
                queue.add(transmit);
            } else {
                queuedBytes -= transmit.frameBytes();
                transmits.finish(transmit, Errno.EAGAIN, HealthStatus.NONE);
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

    /** Whether its oldest message is past its deadline by that much. */
    boolean isOverdueBy(long allowanceNs) {
        Transmit oldest = queue.first();
        return oldest != null && oldest.message != null && deadlines.isDue(oldest.deadlineNs + allowanceNs);
    }

    void failAll(int errno, HealthStatus status) {
        transmits.failAll(queue, errno, status);
    }

    @Override
    public void declare(HandoverFields fields) {
        transmits.declare(fields, "queue", queue);
        firstWritten = fields.value("firstWritten", firstWritten);
        queuedBytes = fields.value("queuedBytes", queuedBytes);
        queuedNoops = fields.value("queuedNoops", queuedNoops);
        progress.declare(fields);
        byte[] unsent = fields.optional(
                "greeting",
                byte[].class,
                greeting == null ? null : Arrays.copyOfRange(greeting.array(), greeting.position(), greeting.limit()));
        greeting = unsent == null ? null : ByteBuffer.wrap(unsent);
        queue.forEach(transmit -> transmit.version = version);
    }
}
