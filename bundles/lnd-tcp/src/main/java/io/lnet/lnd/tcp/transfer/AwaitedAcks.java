package io.lnet.lnd.tcp.transfer;

import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.wire.Cookies;

/** The frames to one peer that count as sent only once it has acknowledged their zero-copy cookies. */
final class AwaitedAcks implements HandedOver {
    private final LaneContext context;
    private final Transmits transmits;
    private final DeadlineTimer deadlines;
    private final TransmitList<Transmit> awaitingAck = new TransmitList<>();
    private long nextCookie = Cookies.FIRST;

    AwaitedAcks(LaneContext context, Transmits transmits, DeadlineTimer deadlines) {
        this.context = context;
        this.transmits = transmits;
        this.deadlines = deadlines;
    }

    long newCookie() {
        return nextCookie++;
    }

    boolean isEmpty() {
        return awaitingAck.isEmpty();
    }

    boolean isOverdue() {
        Transmit oldest = awaitingAck.first();
        return oldest != null && deadlines.isDue(oldest.deadlineNs);
    }

    void failAll(int errno, HealthStatus status) {
        transmits.failAll(awaitingAck, errno, status);
    }

    /** TCP has taken all of a frame, and so many bytes behind it. */
    void written(Transmit transmit, StreamSocket socket, int bytesBehind) {
        Message message = transmit.message;
        if (message != null && transmit.cookie0 != 0) {
            transmit.deadlineNs = context.nowNs() + context.timeoutNs();
            awaitingAck.add(transmit);
            deadlines.wakeBy(transmit.deadlineNs);
        } else {
            transmits.recycle(transmit);
            if (message != null) {
                context.host().written(message, socket, bytesBehind);
            }
        }
    }

    /** The peer has acknowledged the cookies that {@link Cookies} reads from this pair. */
    void acknowledged(long cookie0, long cookie1) throws ProtocolViolation {
        long matched = 0;
        for (int left = awaitingAck.size(); left > 0; left--) {
            Transmit transmit = awaitingAck.removeFirst();
            if (Cookies.covers(cookie0, cookie1, transmit.cookie0)) {
                matched++;
                transmits.finish(transmit, 0, HealthStatus.OK);
            } else {
                awaitingAck.add(transmit);
            }
        }
        if (matched != Cookies.count(cookie0, cookie1)) {
            throw new ProtocolViolation("a zero-copy ACK for an unknown or repeated cookie ("
                    + Long.toUnsignedString(cookie0) + ", " + Long.toUnsignedString(cookie1) + ")");
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        nextCookie = fields.value("nextCookie", nextCookie);
        transmits.declare(fields, "awaitingAck", awaitingAck);
    }
}
