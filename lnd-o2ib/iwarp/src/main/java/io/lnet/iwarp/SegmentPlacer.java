package io.lnet.iwarp;

import io.lnet.verbs.CompletionQueue;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Checks each DDP segment of a stream, says where its payload goes, and completes what it ends. */
final class SegmentPlacer {
    private enum Kind {
        WRITE,
        SEND,
        /** The empty SEND by which a peer-to-peer initiator says that it is ready. It takes no receive. */
        READY,
        TERMINATE
    }

    private final IwarpQueuePair qp;
    private final Ring<Work> receives;
    private final KeyTable keys;
    private boolean expectsReadySend;
    private int nextMsn = 1;
    private int messageBytes;

    private Kind kind = Kind.SEND;
    private int payloadBytes;
    private boolean last;
    private boolean invalidates;
    private int stag;
    private MemorySegment target = MemorySegment.NULL;
    private long targetOffset;

    SegmentPlacer(IwarpQueuePair qp, boolean expectsReadySend) {
        this.qp = qp;
        this.expectsReadySend = expectsReadySend;
        receives = qp.receives();
        keys = qp.keys();
    }

    /** Checks a header. After {@link TerminateCode#NO_BUFFER} for a SEND, the same header may be offered again. */
    @Nullable
    TerminateCode begin(MemorySegment memory, int at) {
        boolean tagged = Fpdu.isTagged(memory, at);
        if (Fpdu.ddpVersion(memory, at) != Fpdu.VERSION) {
            return tagged ? TerminateCode.TAGGED_VERSION : TerminateCode.UNTAGGED_VERSION;
        }
        if (Fpdu.rdmapVersion(memory, at) != Fpdu.VERSION) {
            return TerminateCode.RDMAP_VERSION;
        }
        payloadBytes = Fpdu.payloadBytes(memory, at);
        last = Fpdu.isLast(memory, at);
        stag = Fpdu.stag(memory, at);
        return tagged ? beginTagged(memory, at) : beginUntagged(memory, at);
    }

    MemorySegment target() {
        return target;
    }

    long targetOffset() {
        return targetOffset;
    }

    /** Whether the payload is a Terminate's, which has no target. */
    boolean isTerminate() {
        return kind == Kind.TERMINATE;
    }

    /** Whether the segment is a WRITE's, with more to follow. */
    boolean isInsideWrite() {
        return kind == Kind.WRITE && !last;
    }

    /** Whether the segment's key has died since its header came. */
    boolean isRevoked() {
        return kind == Kind.WRITE && keys.findWritable(stag) == null;
    }

    /** The segment is whole and its CRC is right. */
    @Nullable
    TerminateCode finish() {
        expectsReadySend = false;
        if (kind == Kind.WRITE) {
            countPlaced();
        } else if (kind == Kind.READY) {
            nextMsn++;
        } else {
            messageBytes += payloadBytes;
            return last ? finishSend() : null;
        }
        return null;
    }

    private @Nullable TerminateCode beginTagged(MemorySegment memory, int at) {
        if (Fpdu.opcode(memory, at) != Fpdu.WRITE) {
            return TerminateCode.UNEXPECTED_OPCODE;
        }
        kind = Kind.WRITE;
        if (payloadBytes == 0) {
            // RFC 5041 leaves the key and the offset of an empty segment unchecked.
            return null;
        }
        KeyTable.Key key = keys.findWritable(stag);
        if (key == null) {
            return TerminateCode.INVALID_STAG;
        }
        long offset = Fpdu.taggedOffset(memory, at);
        if (Long.compareUnsigned(offset + payloadBytes - 1, offset) < 0) {
            return TerminateCode.OFFSET_WRAP;
        }
        if (offset < key.offset || offset > key.offset + key.length - payloadBytes) {
            return TerminateCode.OUT_OF_BOUNDS;
        }
        target = key.memory;
        targetOffset = offset;
        return null;
    }

    private @Nullable TerminateCode beginUntagged(MemorySegment memory, int at) {
        int opcode = Fpdu.opcode(memory, at);
        int queue = Fpdu.queueOf(opcode);
        if (queue < 0) {
            return TerminateCode.UNEXPECTED_OPCODE;
        }
        if (Fpdu.queue(memory, at) != queue) {
            return TerminateCode.INVALID_QUEUE;
        }
        if (queue == Fpdu.TERMINATE_QUEUE) {
            kind = Kind.TERMINATE;
            return null;
        }
        if (queue == Fpdu.READ_QUEUE) {
            return TerminateCode.NO_BUFFER;
        }
        if (Fpdu.msn(memory, at) != nextMsn) {
            return TerminateCode.INVALID_MSN;
        }
        if (Fpdu.messageOffset(memory, at) != messageBytes) {
            return TerminateCode.INVALID_OFFSET;
        }
        if (expectsReadySend && payloadBytes == 0 && last) {
            kind = Kind.READY;
            return null;
        }
        if (receives.isEmpty()) {
            return TerminateCode.NO_BUFFER;
        }
        Work receive = receives.get(0);
        if (payloadBytes > receive.length - messageBytes) {
            qp.completeReceive(CompletionQueue.STATUS_LOCAL_LENGTH_ERROR, 0);
            return TerminateCode.TOO_LONG;
        }
        kind = Kind.SEND;
        invalidates = opcode == Fpdu.SEND_INVALIDATE || opcode == Fpdu.SEND_SOLICITED_INVALIDATE;
        target = receive.head;
        targetOffset = receive.headOffset + messageBytes;
        return null;
    }

    private void countPlaced() {
        KeyTable.Key key = payloadBytes == 0 ? null : keys.findWritable(stag);
        if (key != null) {
            int start = (int) (targetOffset - key.offset);
            if (start <= key.placed) {
                key.placed = Math.max(key.placed, start + payloadBytes);
            }
        }
    }

    private @Nullable TerminateCode finishSend() {
        if (invalidates) {
            KeyTable.Key key = keys.findWritable(stag);
            if (key == null) {
                return TerminateCode.CANNOT_INVALIDATE;
            }
            key.writable = false;
        }
        qp.completeReceive(CompletionQueue.STATUS_SUCCESS, messageBytes);
        messageBytes = 0;
        nextMsn++;
        return null;
    }
}
