package io.lnet.lnd.o2ib.connection;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One outgoing o2iblnd message and the transfer that it drives. It is plain data, and is reused. */
public final class Transmit extends TransmitList.Member<Transmit> implements HandedOver {
    static final HandoverKey<Integer> INDEX = new HandoverKey<>("index", Integer.class);

    /** Room for the longest message that is sent without its payload: a GET_REQ with one fragment. */
    public static final int FRAME_BYTES = 192;

    public final int index;
    public final Slab frameSlab;
    public final long frameOffset;

    public @Nullable Connection connection;

    /** What it sends next, or sent last. A PUT_REQ turns into its PUT_DONE. */
    public FrameType type = FrameType.NOOP;

    /** The LNet message that ends with it, if one does. */
    public @Nullable Message message;

    /** When it was last queued on its connection. */
    public long queuedNs;

    /** When its latest SEND was posted. */
    public long postedNs;

    public long deadlineNs;
    public int errno;
    public HealthStatus health = HealthStatus.OK;

    /** The id of its incomplete SEND. */
    public long sendId = WorkIds.NONE;

    /** The RDMA WRITEs posted just ahead of that SEND. */
    public int writesPosted;

    /** The cookie of the answer that it awaits. */
    public long awaitedCookie = WorkIds.NONE;

    /** The peer's cookie, which it echoes. */
    public long peerCookie;

    /** The status that it sends, or the byte count that the peer has claimed. */
    public int status;

    /** A PUT_ACK has come, and the PUT_DONE is not yet queued. */
    public boolean owesPutDone;

    /** The peer may still write through {@link #key}. */
    public boolean keyOpen;

    public int key;

    /** The id under which the device is opening or revoking the key. */
    public long keyWorkId = WorkIds.NONE;

    /** A post failed, which does not prove that the device left it alone. */
    public boolean postFailed;

    /** Lets the router reuse the memory of a message that has already ended. */
    @Nullable
    Runnable hold;

    /** The parts of the peer's sink that it writes. */
    public int fragments;

    public int remoteKey;
    public long[] fragmentAddresses = new long[1];
    public int[] fragmentLengths = new int[1];

    public Transmit(int index, Slab frameSlab, long frameOffset) {
        this.index = index;
        this.frameSlab = frameSlab;
        this.frameOffset = frameOffset;
    }

    public Connection connection() {
        return Objects.requireNonNull(connection);
    }

    public Message message() {
        return Objects.requireNonNull(message);
    }

    public boolean needsKey() {
        return type.hasDescriptor() && !keyOpen;
    }

    public boolean isSending() {
        return sendId != WorkIds.NONE;
    }

    public boolean awaitsAnswer() {
        return awaitedCookie != WorkIds.NONE;
    }

    public boolean awaitsKeyWork() {
        return keyWorkId != WorkIds.NONE;
    }

    /** Whether the device, or the peer through it, may still touch its frame or its message's memory. */
    boolean isInUse() {
        return isSending() || keyOpen || postFailed;
    }

    public boolean spendsCredit() {
        return type == FrameType.IMMEDIATE || type == FrameType.PUT_REQ || type == FrameType.GET_REQ;
    }

    /** Whether its SEND is the last step in sending a message. */
    public boolean endsASend() {
        return (type == FrameType.IMMEDIATE || type == FrameType.PUT_DONE) && message != null && errno == 0;
    }

    /** Records a failure, unless it has failed before. */
    public void fail(int cause, HealthStatus blame) {
        if (errno == 0) {
            errno = cause;
            health = blame;
        }
    }

    /** Plans the writes of that many bytes into the descriptor's fragments, which must hold them. */
    public void planWrites(Frame descriptor, int bytes) {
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
    public void declare(HandoverFields fields) {
        fields.fixed(INDEX, index);
        message = fields.optional("message", Message.class, message);
        Handover.Hold held =
                fields.optional("hold", Handover.Hold.class, hold == null ? null : new Handover.Hold(hold));
        hold = held == null ? null : held.release();
        queuedNs = fields.pausedTime("queuedNs", queuedNs);
        postedNs = fields.pausedTime("postedNs", postedNs);
        deadlineNs = fields.pausedTime("deadlineNs", deadlineNs);
        type = fields.value("type", type);
        errno = fields.value("errno", errno);
        health = fields.value("health", health);
        sendId = fields.value("sendId", sendId);
        writesPosted = fields.value("writesPosted", writesPosted);
        awaitedCookie = fields.value("awaitedCookie", awaitedCookie);
        peerCookie = fields.value("peerCookie", peerCookie);
        status = fields.value("status", status);
        owesPutDone = fields.value("owesPutDone", owesPutDone);
        keyOpen = fields.value("keyOpen", keyOpen);
        key = fields.value("key", key);
        keyWorkId = fields.value("keyWorkId", keyWorkId);
        postFailed = fields.value("postFailed", postFailed);
        fragments = fields.value("fragments", fragments);
        remoteKey = fields.value("remoteKey", remoteKey);
        fragmentAddresses = fields.value("fragmentAddresses", long[].class, fragmentAddresses);
        fragmentLengths = fields.value("fragmentLengths", int[].class, fragmentLengths);
    }

    @Override
    public String toString() {
        Connection on = connection;
        return "transmit " + index
                + (on == null ? " (idle)" : " (" + type + " to " + on.peer.nid + ", " + health + ")");
    }
}
