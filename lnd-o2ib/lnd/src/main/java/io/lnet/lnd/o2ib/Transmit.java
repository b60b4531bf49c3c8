package io.lnet.lnd.o2ib;

import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One outgoing o2iblnd message and the transfer that it drives. It is plain data, and is reused. */
final class Transmit {
    /** Room for the longest message that is sent without its payload: a GET_REQ with one fragment. */
    static final int FRAME_BYTES = 192;

    final int index;
    final Slab frameSlab;
    final long frameOffset;

    @Nullable
    TransmitList list;

    @Nullable
    Transmit previous;

    @Nullable
    Transmit next;

    @Nullable
    Connection connection;

    /** What it sends next, or sent last. A PUT_REQ turns into its PUT_DONE. */
    FrameType type = FrameType.NOOP;

    /** The LNet message that ends with it, if one does. */
    @Nullable
    Message message;

    /** When it was last queued on its connection. It is 0 after a handover, which only ends its {@link Progress} early. */
    long queuedNs;

    /** When its latest SEND was posted, or 0 after a handover. */
    long postedNs;

    long deadlineNs;
    int errno;
    HealthStatus health = HealthStatus.OK;

    /** The id of its incomplete SEND. */
    long sendId = WorkIds.NONE;

    /** The RDMA WRITEs posted just ahead of that SEND. */
    int writesPosted;

    /** The cookie of the answer that it awaits. */
    long awaitedCookie = WorkIds.NONE;

    /** The peer's cookie, which it echoes. */
    long peerCookie;

    /** The status that it sends, or the byte count that the peer has claimed. */
    int status;

    /** A PUT_ACK has come, and the PUT_DONE is not yet queued. */
    boolean owesPutDone;

    /** The peer may still write through {@link #key}. */
    boolean keyOpen;

    int key;

    /** The id under which the device is opening or revoking the key. */
    long keyWorkId = WorkIds.NONE;

    /** A post failed, which does not prove that the device left it alone. */
    boolean postFailed;

    /** Lets the router reuse the memory of a message that has already ended. */
    @Nullable
    Runnable hold;

    /** The parts of the peer's sink that it writes. */
    int fragments;

    int remoteKey;
    long[] fragmentAddresses = new long[1];
    int[] fragmentLengths = new int[1];

    Transmit(int index, Slab frameSlab, long frameOffset) {
        this.index = index;
        this.frameSlab = frameSlab;
        this.frameOffset = frameOffset;
    }

    Connection connection() {
        return Objects.requireNonNull(connection);
    }

    Message message() {
        return Objects.requireNonNull(message);
    }

    boolean needsKey() {
        return type.hasDescriptor() && !keyOpen;
    }

    boolean isSending() {
        return sendId != WorkIds.NONE;
    }

    boolean awaitsAnswer() {
        return awaitedCookie != WorkIds.NONE;
    }

    boolean awaitsKeyWork() {
        return keyWorkId != WorkIds.NONE;
    }

    /** Whether the device, or the peer through it, may still touch its frame or its message's memory. */
    boolean isInUse() {
        return isSending() || keyOpen || postFailed;
    }

    boolean spendsCredit() {
        return type == FrameType.IMMEDIATE || type == FrameType.PUT_REQ || type == FrameType.GET_REQ;
    }

    /** Whether its SEND is the last step in sending a message. */
    boolean endsASend() {
        return (type == FrameType.IMMEDIATE || type == FrameType.PUT_DONE) && message != null && errno == 0;
    }

    /** Records a failure, unless it has failed before. */
    void fail(int cause, HealthStatus blame) {
        if (errno == 0) {
            errno = cause;
            health = blame;
        }
    }

    /** Plans the writes of that many bytes into the descriptor's fragments, which must hold them. */
    void planWrites(Frame descriptor, int bytes) {
        if (fragmentLengths.length < descriptor.fragmentCount()) {
            fragmentAddresses = new long[Frame.MAX_FRAGMENTS];
            fragmentLengths = new int[Frame.MAX_FRAGMENTS];
        }
        remoteKey = descriptor.key();
        status = bytes;
        fragments = 0;
        int left = bytes;
        for (int i = 0; left > 0; i++) {
            int length = (int) Math.min(left, descriptor.fragmentBytes(i));
            if (length > 0) {
                fragmentAddresses[fragments] = descriptor.fragmentAddress(i);
                fragmentLengths[fragments] = length;
                fragments++;
                left -= length;
            }
        }
    }

    /** Leaves its list, if it is on one. */
    void unlink() {
        if (list != null) {
            list.remove(this);
        }
    }

    void reset() {
        connection = null;
        message = null;
        hold = null;
        errno = 0;
        health = HealthStatus.OK;
        sendId = WorkIds.NONE;
        awaitedCookie = WorkIds.NONE;
        keyWorkId = WorkIds.NONE;
        owesPutDone = false;
        keyOpen = false;
        postFailed = false;
        status = 0;
        fragments = 0;
    }

    @Override
    public String toString() {
        Connection on = connection;
        return "transmit " + index
                + (on == null ? " (idle)" : " (" + type + " to " + on.peer.nid + ", " + health + ")");
    }
}
