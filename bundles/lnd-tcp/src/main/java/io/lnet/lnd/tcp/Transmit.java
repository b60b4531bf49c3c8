package io.lnet.lnd.tcp;

import io.lnet.api.message.Message;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A frame on its way out. A lane reuses these, and each is in at most one {@link TransmitQueue}. */
final class Transmit {
    /** Null in a NOOP. */
    @Nullable
    Message message;

    /** Of the connection that it is queued on. */
    int version;

    long cookie0;
    long cookie1;
    int checksum;
    /** Of its present wait: for a connection, to be written, or for its zero-copy ACK. */
    long deadlineNs;

    @Nullable
    Transmit next;

    int headerBytes() {
        return message == null ? Frame.NOOP_BYTES : Frame.lnetBytes(version);
    }

    /** From the header, since the length of a direct GET is that of its sink. */
    int payloadBytes() {
        return message == null ? 0 : message.header().payloadLength();
    }

    boolean hasLargeNid() {
        return message != null && message.header().hasLargeNid();
    }

    int frameBytes() {
        return headerBytes() + payloadBytes();
    }

    void writeHeaders(MemorySegment memory, long offset) {
        Frame.write(memory, offset, message == null ? Frame.NOOP : Frame.LNET, checksum, cookie0, cookie1);
        if (message != null && version == Hello.V4) {
            message.header().writeLargeTo(memory, offset + Frame.NOOP_BYTES);
        } else if (message != null) {
            message.header().writeTo(memory, offset + Frame.NOOP_BYTES);
        }
    }

    void computeChecksum(MemorySegment scratch) {
        writeHeaders(scratch, 0);
        checksum = Checksum.ofHeaders(scratch, 0, headerBytes());
        if (message != null && payloadBytes() > 0) {
            message.leavePipe();
            checksum = Checksum.update(checksum, message.slab().memory(), message.offset(), payloadBytes());
        }
    }
}
