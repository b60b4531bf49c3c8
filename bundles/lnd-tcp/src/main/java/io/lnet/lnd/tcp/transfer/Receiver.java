package io.lnet.lnd.tcp.transfer;

import io.lnet.api.io.IoVector;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.wire.Checksum;
import io.lnet.lnd.tcp.wire.Cookies;
import io.lnet.lnd.tcp.wire.Frame;
import io.lnet.lnd.tcp.wire.Hello;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A connection's incoming half. Each read scatters the rest of the current payload into the router's memory, and what
 * follows it into a borrowed buffer. That is only the next frame's headers, so bulk data is never copied, unless the latest
 * frames were all small: then the read takes as much as the buffer holds, and the payloads are moved out of it.
 */
final class Receiver implements HandedOver {
    private static final int READS_PER_EVENT = 4;
    private static final int BYTES_PER_EVENT = Header.MTU;

    private enum State {
        HEADERS,
        /** The router has no memory for {@code message} yet. The socket is left unread, which holds the peer back. */
        WAITING,
        PAYLOAD
    }

    private final LaneContext context;
    private final Workspace workspace;
    private final AwaitedAcks acks;
    private final DeadlineTimer deadlines;
    private final ConnectionTerms terms;
    private final StreamSocket socket;
    private final HelperLoop helper;
    private final int version;
    private final AckRequests ackRequests;
    private final int lnetBytes;
    private final boolean bigEndian;
    private final ReadAhead readAhead;
    private State state = State.HEADERS;
    private boolean paused;
    private boolean isDelegated;
    private long lastReadNs;

    /** Unlike the time above, this is not moved by waiting for the router. */
    private long heardNs;

    private long payloadBeganNs;

    /** The unparsed bytes lie from {@code start} to {@code end}: in this buffer if there is one, else in the stash. */
    private @Nullable Slab buffer;

    private final byte[] stash;
    private int start;
    private int end;

    private @Nullable Message message;

    private int payloadBytes;
    /** How much of the payload the router wants; the rest is skipped. */
    private int wantedBytes;

    private int consumedBytes;
    private long cookieToAcknowledge;
    /** 0 if the frame has none. */
    private int claimedChecksum;

    private int runningChecksum;

    /** Answers the peer's zero-copy requests. */
    interface AckRequests {
        void acknowledge(long cookie) throws ProtocolViolation;
    }

    Receiver(
            LaneContext context,
            Workspace workspace,
            AwaitedAcks acks,
            DeadlineTimer deadlines,
            ConnectionTerms terms,
            HelperLoop helper,
            AckRequests ackRequests) {
        this.helper = helper;
        this.context = context;
        this.workspace = workspace;
        this.acks = acks;
        this.deadlines = deadlines;
        this.terms = terms;
        this.socket = terms.socket();
        this.version = terms.version();
        this.ackRequests = ackRequests;
        this.bigEndian = terms.bigEndian();
        this.lnetBytes = Frame.lnetBytes(version);
        this.stash = new byte[lnetBytes];
        this.readAhead = new ReadAhead(terms.type());
        this.heardNs = context.nowNs();
    }

    /** Reads a bounded amount. Returns 0, {@link StreamSocket#END_OF_STREAM} or a negated error number. */
    int read() throws ProtocolViolation {
        if (state == State.WAITING) {
            // Not done when the wait began, since most waits end before more data comes.
            paused = true;
            socket.wantRead(false);
            return 0;
        }
        MemorySegment ahead = borrowBuffer();
        try {
            int total = 0;
            for (int reads = 0; reads < READS_PER_EVENT && total < BYTES_PER_EVENT && state != State.WAITING; reads++) {
                int room;
                int count;
                if (isDelegated) {
                    isDelegated = false;
                    room = bytesToPlace() - 1;
                    count = socket.finishRead();
                } else if (helper.isWorthWaking(bytesToPlace())) {
                    // Only an event shows that there is something to read.
                    if (reads == 0) {
                        delegateRead();
                    }
                    break;
                } else {
                    Pipe pipe = state == State.PAYLOAD ? message().pipe() : null;
                    room = pipe == null ? scatter(ahead).totalBytes() : bytesToPlace();
                    count = pipe == null ? socket.read(workspace.vector) : socket.read(pipe, room);
                }
                context.count(Counter.READS);
                if (count == Pipe.FULL) {
                    context.count(Counter.PIPE_OVERFLOWS);
                    message().leavePipe();
                    continue;
                }
                if (count <= 0) {
                    return count;
                }
                total += count;
                lastReadNs = context.nowNs();
                heardNs = lastReadNs;
                end += count - placedDirectly(count);
                parse(ahead);
                if (count < room || readAhead.isStreamOfSmallFrames()) {
                    break;
                }
            }
            return 0;
        } finally {
            rest(ahead);
        }
    }

    private void delegateRead() {
        Pipe pipe = message().pipe();
        int bytes = bytesToPlace() - 1;
        if (pipe == null) {
            socket.delegateRead(
                    helper.loop(), message().slab().memory(), message().offset() + consumedBytes, bytes);
        } else {
            socket.delegateRead(helper.loop(), pipe, bytes);
        }
        isDelegated = true;
        context.count(Counter.DELEGATED_CALLS);
    }

    /** Before a handover. If the read has failed, so will the successor's. */
    void takeInDelegatedRead() {
        if (isDelegated) {
            isDelegated = false;
            placedDirectly(Math.max(0, socket.finishRead()));
        }
    }

    void resume() throws ProtocolViolation {
        beginPayload();
        lastReadNs = context.nowNs();
        MemorySegment ahead = borrowBuffer();
        try {
            parse(ahead);
        } finally {
            rest(ahead);
        }
        if (paused && state != State.WAITING) {
            paused = false;
            socket.wantRead(true);
        }
    }

    private MemorySegment borrowBuffer() {
        if (buffer == null) {
            buffer = workspace.readBuffers.borrow();
            if (end > 0) {
                MemorySegment.copy(stash, 0, buffer.memory(), ValueLayout.JAVA_BYTE, 0, end);
            }
        }
        return buffer.memory();
    }

    /** Ends a spell of work: gives the buffer back if the stash can hold what is left, and watches for a stall. */
    private void rest(MemorySegment ahead) {
        int left = end - start;
        if (left <= stash.length) {
            if (left > 0) {
                MemorySegment.copy(ahead, ValueLayout.JAVA_BYTE, start, stash, 0, left);
            }
            start = 0;
            end = left;
            giveBufferBack();
        }
        socket.expect(state == State.PAYLOAD ? payloadBytes - consumedBytes : 0);
        if (isInsideFrame()) {
            deadlines.wakeBy(lastReadNs + context.timeoutNs());
        }
    }

    void giveBufferBack() {
        if (buffer != null) {
            workspace.readBuffers.giveBack(buffer);
            buffer = null;
        }
    }

    private IoVector scatter(MemorySegment ahead) {
        end -= start;
        if (start > 0 && end > 0) {
            MemorySegment.copy(ahead, start, ahead, 0, end);
        }
        start = 0;
        IoVector vector = workspace.vector.clear();
        int toPlace = bytesToPlace();
        if (toPlace > 0) {
            vector.add(message().slab().memory(), message().offset() + consumedBytes, toPlace);
        }
        int toSkip = payloadBytes - consumedBytes - toPlace;
        boolean readsAhead = readAhead.isStreamOfSmallFrames() && workspace.readBuffers.mayKeep();
        int limit = readsAhead ? readAhead.bytes() : Math.min(ReadBuffers.BYTES, toSkip + lnetBytes);
        return vector.add(ahead, end, limit - end);
    }

    private int bytesToPlace() {
        return Math.max(0, wantedBytes - consumedBytes);
    }

    /** Accounts for the part of a read that went straight into the router's memory, and returns its size. */
    private int placedDirectly(int count) {
        int placed = Math.min(count, bytesToPlace());
        if (placed > 0) {
            consume(message().slab().memory(), message().offset() + consumedBytes, placed);
        }
        return placed;
    }

    private void consume(MemorySegment memory, long offset, int length) {
        if (claimedChecksum != 0) {
            runningChecksum = Checksum.update(runningChecksum, memory, offset, length);
        }
        consumedBytes += length;
    }

    private void parse(MemorySegment ahead) throws ProtocolViolation {
        boolean advanced = true;
        // The router's reasons to refuse a burst outlast one read.
        boolean mayBeBurst = readAhead.isStreamOfSmallFrames() && version != Hello.V4 && !bigEndian;
        while (advanced) {
            while (mayBeBurst && state == State.HEADERS) {
                mayBeBurst = offerBurst(ahead);
            }
            advanced = switch (state) {
                case HEADERS -> parseHeaders(ahead);
                case PAYLOAD -> parsePayload(ahead);
                case WAITING -> false;
            };
        }
    }

    private boolean offerBurst(MemorySegment ahead) {
        if (end - start < Burst.LEAST_MESSAGES * lnetBytes || !Frame.isPlainLnet(ahead, start)) {
            return false;
        }
        int taken = context.host().arriveBurst(terms.peer(), ahead, start, end - start, Frame.NOOP_BYTES);
        if (taken > 0) {
            readAhead.sawFrame(
                    lnetBytes,
                    workspace
                            .arriving
                            .readFrom(ahead, (long) start + Frame.NOOP_BYTES)
                            .payloadLength());
            start += taken;
        }
        return taken > 0;
    }

    private boolean parseHeaders(MemorySegment ahead) throws ProtocolViolation {
        if (end - start < Frame.NOOP_BYTES) {
            return false;
        }
        int type = Frame.type(ahead, start, bigEndian);
        if (type != Frame.NOOP && type != Frame.LNET) {
            throw new ProtocolViolation("unknown frame type 0x" + Integer.toHexString(type));
        }
        int length = type == Frame.NOOP ? Frame.NOOP_BYTES : lnetBytes;
        if (end - start < length) {
            return false;
        }
        int frame = start;
        start += length;
        claimedChecksum = Frame.checksum(ahead, frame, bigEndian);
        if (claimedChecksum != 0) {
            runningChecksum = Checksum.ofHeaders(ahead, frame, length);
        }
        long cookie0 = Frame.cookie0(ahead, frame, bigEndian);
        long cookie1 = Frame.cookie1(ahead, frame, bigEndian);
        if (type == Frame.NOOP) {
            onNoop(cookie0, cookie1);
        } else {
            onLnetHeader(ahead, frame + Frame.NOOP_BYTES, cookie0, cookie1);
        }
        return true;
    }

    private void onNoop(long cookie0, long cookie1) throws ProtocolViolation {
        verifyChecksum();
        boolean keepalive = cookie0 == 0 && cookie1 == Cookies.KEEPALIVE;
        if (keepalive && version == Hello.V2) {
            throw new ProtocolViolation("a keepalive, which version 2 does not have");
        }
        if (cookie1 != 0 && !keepalive) {
            acks.acknowledged(cookie0, cookie1);
        }
    }

    private void onLnetHeader(MemorySegment ahead, int offset, long request, long ack) throws ProtocolViolation {
        if (request == Cookies.KEEPALIVE) {
            throw new ProtocolViolation("a zero-copy request with the cookie that means a keepalive");
        }
        if (ack != 0) {
            acks.acknowledged(0, ack);
        }
        cookieToAcknowledge = request;
        Header header = version == Hello.V4
                ? workspace.arriving.readLargeFrom(ahead, offset)
                : workspace.arriving.readFrom(ahead, offset);
        Message arrival = context.host().arrive(terms.peer(), header, terms.id());
        message = arrival;
        payloadBytes = arrival.header().payloadLength();
        readAhead.sawFrame(lnetBytes, payloadBytes);
        if (arrival.isWaiting()) {
            state = State.WAITING;
        } else {
            beginPayload();
        }
    }

    private void beginPayload() {
        payloadBeganNs = context.nowNs();
        state = State.PAYLOAD;
        wantedBytes = Math.min(message().length(), payloadBytes);
        if (claimedChecksum == 0 && context.tunables().splice()) {
            message().preferPipe();
        }
    }

    private boolean parsePayload(MemorySegment ahead) throws ProtocolViolation {
        int buffered = Math.min(end - start, payloadBytes - consumedBytes);
        int moved = Math.min(buffered, bytesToPlace());
        if (moved > 0) {
            Pipe pipe = message().pipe();
            if (pipe == null || !pipe.add(ahead, start, moved)) {
                message().leavePipe();
                MemorySegment.copy(
                        ahead, start, message().slab().memory(), message().offset() + consumedBytes, moved);
            }
            if (payloadBytes > ReadAhead.SMALL_PAYLOAD_BYTES) {
                context.count(Counter.BULK_BYTES_COPIED, moved);
            }
        }
        consume(ahead, start, buffered);
        start += buffered;
        if (consumedBytes < payloadBytes) {
            return false;
        }
        verifyChecksum();
        endMessage(0, HealthStatus.OK);
        if (cookieToAcknowledge != 0) {
            ackRequests.acknowledge(cookieToAcknowledge);
        }
        return true;
    }

    private void verifyChecksum() throws ProtocolViolation {
        if (claimedChecksum != 0 && version != Hello.V2) {
            throw new ProtocolViolation("a frame with a checksum, which only version 2 has");
        }
        if (claimedChecksum != 0 && claimedChecksum != runningChecksum) {
            throw new ProtocolViolation("a frame with a bad checksum");
        }
    }

    private void endMessage(int errno, HealthStatus status) {
        Message ended = message();
        message = null;
        payloadBytes = 0;
        wantedBytes = 0;
        consumedBytes = 0;
        state = State.HEADERS;
        context.host().received(ended, errno, status);
    }

    private Message message() {
        return Objects.requireNonNull(message);
    }

    /** Whether the peer owes the rest of a frame. While the router makes it wait, it owes nothing. */
    boolean isInsideFrame() {
        return state == State.PAYLOAD || (state == State.HEADERS && end > start);
    }

    boolean isStalled() {
        return isInsideFrame() && deadlines.isDue(lastReadNs + context.timeoutNs());
    }

    /** An arrival that is waiting stays with the router, and ends when it is resumed. */
    void failPayload(int errno, HealthStatus status) {
        if (state == State.PAYLOAD) {
            endMessage(errno, status);
        }
    }

    /** Whether the payload that is arriving has outlasted the timeout by that much. */
    boolean isOverdueBy(long allowanceNs) {
        return state == State.PAYLOAD && deadlines.isDue(payloadBeganNs + context.timeoutNs() + allowanceNs);
    }

    long heardNs() {
        return heardNs;
    }

    /** Of the payload that has begun and not ended. */
    int consumedBytes() {
        return consumedBytes;
    }

    @Override
    public void declare(HandoverFields fields) {
        state = fields.value("state", state);
        lastReadNs = fields.pausedTime("lastReadNs", lastReadNs);
        payloadBeganNs = fields.pausedTime("payloadBeganNs", payloadBeganNs);
        message = fields.optional("message", Message.class, message);
        buffer = fields.optional("buffer", Slab.class, buffer);
        heardNs = fields.value("heardNs", heardNs);
        readAhead.declare(fields);
        payloadBytes = fields.value("payloadBytes", payloadBytes);
        wantedBytes = fields.value("wantedBytes", wantedBytes);
        consumedBytes = fields.value("consumedBytes", consumedBytes);
        cookieToAcknowledge = fields.value("cookieToAcknowledge", cookieToAcknowledge);
        claimedChecksum = fields.value("claimedChecksum", claimedChecksum);
        runningChecksum = fields.value("runningChecksum", runningChecksum);
        start = fields.value("start", start);
        end = fields.value("end", end);
        System.arraycopy(fields.value("stash", byte[].class, stash), 0, stash, 0, stash.length);
    }
}
