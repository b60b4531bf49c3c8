package io.lnet.iwarp;

import io.lnet.api.io.IoVector;
import io.lnet.api.io.StreamSocket;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads a socket's FPDUs. The rest of a payload is read straight into its target, and what follows it into the inbox,
 * where it is parsed. Bytes that cannot be used yet are carried over to the next read.
 */
final class Receiver {
    private static final int READS_PER_EVENT = 20;

    /** How far to read ahead when a WRITE may come next: a control message or two, but little of a payload. */
    private static final int CAUTIOUS_LOOKAHEAD_BYTES = 256;

    /** For segments below this size, as from a peer that fits them to the MTU, a copy costs less than a read for each. */
    private static final int SMALL_SEGMENT_BYTES = 4096;

    private enum Phase {
        HEADER,
        PAYLOAD,
        TRAILER,
        /** A SEND's header has come, and no receive is posted. */
        STALLED,
        ENDED
    }

    private final IwarpQueuePair qp;
    private final StreamSocket socket;
    private final Workspace workspace;
    private final SegmentPlacer placement;
    private final @Nullable CRC32C crc;
    private final byte[] header = new byte[Fpdu.UNTAGGED_HEADER_BYTES];
    private final Runnable resumption;
    private Phase phase = Phase.HEADER;
    private byte[] carry = new byte[Fpdu.UNTAGGED_HEADER_BYTES];
    private int carried;
    private int headerBytes;
    private int payloadBytes;
    private int payloadDone;
    private int terminateCode;
    private boolean smallSegments;
    private long readBytes;

    Receiver(IwarpQueuePair qp, StreamSocket socket, Workspace workspace, boolean withCrc, boolean expectsReadySend) {
        this.qp = qp;
        this.socket = socket;
        this.workspace = workspace;
        placement = new SegmentPlacer(qp, expectsReadySend);
        crc = withCrc ? new CRC32C() : null;
        resumption = qp::onReadable;
    }

    void receivePosted() {
        if (phase == Phase.STALLED) {
            phase = Phase.HEADER;
            socket.wantRead(true);
            // The socket may have nothing more to announce, while whole messages lie in the carry.
            workspace.loop.defer(resumption);
        }
    }

    long readBytes() {
        return readBytes;
    }

    void stop() {
        phase = Phase.ENDED;
    }

    void read() {
        if (phase == Phase.HEADER && carried >= Fpdu.UNTAGGED_HEADER_BYTES) {
            parse(restoreCarry());
        }
        boolean more = true;
        for (int i = 0; more && i < READS_PER_EVENT && phase != Phase.STALLED && phase != Phase.ENDED; i++) {
            more = readOnce();
        }
    }

    /** Returns whether the socket may hold more. */
    private boolean readOnce() {
        int direct = phase == Phase.PAYLOAD && !placement.isTerminate() ? payloadBytes - payloadDone : 0;
        if (direct > 0 && placement.isRevoked()) {
            refuse(TerminateCode.INVALID_STAG);
            return false;
        }
        int kept = restoreCarry();
        IoVector vector = workspace
                .vector
                .clear()
                .add(placement.target(), placement.targetOffset() + payloadDone, direct)
                .add(workspace.inbox, kept, Math.max(lookahead() - kept, Fpdu.PREFIX_BYTES));
        int wanted = vector.totalBytes();
        int count = socket.read(vector);
        if (count <= 0) {
            if (count < 0) {
                qp.toError();
            }
            return false;
        }
        readBytes += count;
        int placed = Math.min(count, direct);
        if (placed > 0) {
            sum(placement.target(), placement.targetOffset() + payloadDone, placed);
            advancePayload(placed);
        }
        parse(kept + count - placed);
        return count == wanted;
    }

    private int lookahead() {
        if (qp.keys().isEmpty() || smallSegments) {
            return Workspace.INBOX_BYTES;
        }
        int trailer = phase == Phase.HEADER ? 0 : Fpdu.trailerBytes(payloadBytes);
        return trailer + (placement.isInsideWrite() ? Fpdu.TAGGED_HEADER_BYTES : CAUTIOUS_LOOKAHEAD_BYTES);
    }

    private int restoreCarry() {
        if (carried > 0) {
            MemorySegment.copy(carry, 0, workspace.inbox, ValueLayout.JAVA_BYTE, 0, carried);
        }
        return carried;
    }

    private void parse(int end) {
        int at = 0;
        for (int used = -1; used != 0; at += used) {
            used = switch (phase) {
                case HEADER -> parseHeader(at, end - at);
                case PAYLOAD -> parsePayload(at, end - at);
                case TRAILER -> parseTrailer(at, end - at);
                case STALLED, ENDED -> 0;
            };
        }
        carried = phase == Phase.ENDED ? 0 : end - at;
        if (carried > carry.length) {
            carry = new byte[Integer.highestOneBit(carried - 1) << 1];
        }
        if (carried > 0) {
            MemorySegment.copy(workspace.inbox, ValueLayout.JAVA_BYTE, at, carry, 0, carried);
        }
    }

    private int parseHeader(int at, int available) {
        MemorySegment inbox = workspace.inbox;
        if (available < Fpdu.PREFIX_BYTES) {
            return 0;
        }
        payloadBytes = Fpdu.payloadBytes(inbox, at);
        if (payloadBytes < 0) {
            qp.terminate(TerminateCode.SHORT_SEGMENT, new byte[0]);
            return 0;
        }
        headerBytes = Fpdu.headerBytes(inbox, at);
        if (available < headerBytes) {
            return 0;
        }
        MemorySegment.copy(inbox, ValueLayout.JAVA_BYTE, at, header, 0, headerBytes);
        TerminateCode fault = placement.begin(inbox, at);
        if (fault == TerminateCode.NO_BUFFER && Fpdu.queue(inbox, at) == Fpdu.SEND_QUEUE) {
            phase = Phase.STALLED;
            socket.wantRead(false);
            return 0;
        }
        if (fault != null) {
            refuse(fault);
            return 0;
        }
        if (placement.isInsideWrite()) {
            smallSegments = payloadBytes < SMALL_SEGMENT_BYTES;
        }
        if (crc != null) {
            crc.reset();
            crc.update(header, 0, headerBytes);
        }
        payloadDone = 0;
        phase = payloadBytes > 0 ? Phase.PAYLOAD : Phase.TRAILER;
        return headerBytes;
    }

    private int parsePayload(int at, int available) {
        int count = Math.min(available, payloadBytes - payloadDone);
        if (placement.isTerminate()) {
            for (int i = 0; i < count && payloadDone + i < Short.BYTES; i++) {
                terminateCode = (terminateCode << 8)
                        | Byte.toUnsignedInt(workspace.inbox.get(ValueLayout.JAVA_BYTE, (long) at + i));
            }
        } else {
            MemorySegment.copy(workspace.inbox, at, placement.target(), placement.targetOffset() + payloadDone, count);
        }
        sum(workspace.inbox, at, count);
        advancePayload(count);
        return count;
    }

    private int parseTrailer(int at, int available) {
        int pad = Fpdu.padBytes(payloadBytes);
        if (available < pad + Fpdu.CRC_BYTES) {
            return 0;
        }
        sum(workspace.inbox, at, pad);
        if (crc != null && workspace.inbox.get(Fpdu.CRC, (long) at + pad) != (int) crc.getValue()) {
            qp.terminate(TerminateCode.BAD_CRC, new byte[0]);
            return 0;
        }
        if (placement.isTerminate()) {
            qp.terminatedByPeer(terminateCode);
            return 0;
        }
        TerminateCode fault = placement.finish();
        if (fault != null) {
            refuse(fault);
            return 0;
        }
        phase = Phase.HEADER;
        qp.fpduReceived();
        return pad + Fpdu.CRC_BYTES;
    }

    private void advancePayload(int count) {
        payloadDone += count;
        if (payloadDone == payloadBytes) {
            phase = Phase.TRAILER;
        }
    }

    private void sum(MemorySegment memory, long offset, int length) {
        if (crc != null) {
            workspace.update(crc, memory, offset, length);
        }
    }

    private void refuse(TerminateCode fault) {
        qp.terminate(fault, Arrays.copyOf(header, headerBytes));
    }
}
