package io.lnet.lnd.tcp.transfer;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.message.Message;
import io.lnet.lnd.tcp.wire.Checksum;
import io.lnet.lnd.tcp.wire.Cookies;
import io.lnet.lnd.tcp.wire.Frame;
import io.lnet.lnd.tcp.wire.Hello;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A frame on its way out. A lane reuses these. */
public final class Transmit extends TransmitList.Member<Transmit> implements HandedOver {
    /** Null in a NOOP. */
    @Nullable
    Message message;

    /** Of the connection that it is queued on. */
    int version;

    long cookie0;
    long cookie1;
    int checksum;
    /** Of its present wait: for a connection, to be written, or for its zero-copy ACK. */
    public long deadlineNs;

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

    /** Adds a cookie to a version 3 NOOP that has not begun to leave, if one of the forms can hold them all. */
    boolean mergeAck(long cookie) {
        if (cookie1 == Cookies.KEEPALIVE) {
            cookie1 = cookie;
            return true;
        }
        boolean single = cookie0 == 0;
        long low = single ? cookie1 : cookie0;
        long high = cookie1;
        if (!Cookies.isRange(low, high) || Cookies.covers(low, high, cookie)) {
            return false;
        }
        if (cookie == high + 1) {
            return setCookies(low, cookie);
        }
        if (cookie == low - 1) {
            return setCookies(cookie, high);
        }
        return single && (Cookies.isRange(high, cookie) ? setCookies(cookie, high) : setCookies(high, cookie));
    }

    private boolean setCookies(long first, long second) {
        cookie0 = first;
        cookie1 = second;
        return true;
    }

    @Override
    public void declare(HandoverFields fields) {
        message = fields.optional("message", Message.class, message);
        cookie0 = fields.value("cookie0", cookie0);
        cookie1 = fields.value("cookie1", cookie1);
        checksum = fields.value("checksum", checksum);
        deadlineNs = fields.pausedTime("deadlineNs", deadlineNs);
    }
}
