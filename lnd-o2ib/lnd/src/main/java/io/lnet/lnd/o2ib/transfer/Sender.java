package io.lnet.lnd.o2ib.transfer;

import io.lnet.api.Errno;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Transmit;
import io.lnet.lnd.o2ib.connection.Transmits;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.CompletionQueue;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Posts a lane's transmits as credits and queue room allow, and takes their completions. */
public final class Sender {

    private final Frame frame = new Frame();
    private final LaneContext context;
    private final Transmits transmits;
    private final Closer closer;
    private final SendQueue sendQueue;
    private final Transfers transfers;
    private final PathReport pathReport;

    public Sender(
            LaneContext context,
            Transmits transmits,
            Closer closer,
            SendQueue sendQueue,
            Transfers transfers,
            PathReport pathReport) {
        this.context = context;
        this.transmits = transmits;
        this.closer = closer;
        this.sendQueue = sendQueue;
        this.transfers = transfers;
        this.pathReport = pathReport;
    }

    public void serve(Connection connection) {
        try {
            reserveAnswers(connection);
            for (Transmit next = next(connection); next != null; next = next(connection)) {
                post(connection, next);
            }
        } catch (RuntimeException | Error bug) {
            closer.survive(bug, connection);
        }
    }

    private static void reserveAnswers(Connection connection) {
        Transmit request = connection.unreserved.first();
        while (request != null && connection.credits.reserveAnswer()) {
            connection.credited.add(request);
            request = connection.unreserved.first();
        }
    }

    private @Nullable Transmit next(Connection connection) {
        if (!connection.canSend() || !connection.room.allowsASend()) {
            return null;
        }
        Transmit next = connection.uncredited.first();
        if (next == null && connection.credits.inHand() > 0) {
            next = connection.credited.first();
        }
        if (next != null && connection.room.fits(next.fragments, next.needsKey())) {
            return next;
        }
        if ((connection.noopDue || connection.credits.owesMany()) && connection.room.fitsANoop()) {
            Transmit noop = transmits.take(FrameType.NOOP, null);
            sendQueue.adopt(connection, noop);
            return noop;
        }
        return null;
    }

    private void post(Connection connection, Transmit transmit) {
        if (transmit.needsKey() && !transfers.openSink(transmit)) {
            return;
        }
        connection.active.add(transmit);
        int headBytes = encode(connection, transmit);
        int result = postWrites(connection, transmit);
        long id = context.ids().next(WorkIds.SEND, transmit.index);
        if (result == 0) {
            result = postSend(connection, transmit, id, headBytes);
        }
        if (result < 0) {
            String what = "cannot post a " + transmit.type;
            transmit.postFailed = true;
            context.count(Counter.FAILED_POSTS, 1);
            transmits.fail(transmit, -result, HealthStatus.NONE);
            closer.abort(connection, Errno.EIO, what + ": " + Errno.describe(-result));
            return;
        }
        transmit.sendId = id;
        transmit.postedNs = context.nowNs();
        transmit.writesPosted = transmit.fragments;
        connection.room.posted(transmit.type, transmit.writesPosted);
        connection.credits.repaid();
        connection.noopDue = false;
        connection.lastSendNs = context.nowNs();
        if (transmit.spendsCredit()) {
            connection.credits.spend();
        } else if (transmit.type == FrameType.NOOP) {

            context.count(Counter.NOOPS_SENT, 1);
        }
    }

    /** Returns the length of what lies in the transmit's own frame. */
    private int encode(Connection connection, Transmit transmit) {
        MemorySegment memory = transmit.frameSlab.memory();
        frame.start(memory, transmit.frameOffset, transmit.type, ByteOrder.nativeOrder())
                .credits(connection.credits.owed())
                .source(context.ni().nid().value(), context.ni().stamp())
                .destination(connection.peer.nid.value(), connection.peerStamp);
        switch (transmit.type) {
            case PUT_REQ, GET_REQ -> frame.cookie(awaitAnswer(transmit));
            case PUT_ACK -> frame.cookie(transmit.peerCookie).sinkCookie(awaitAnswer(transmit));
            case PUT_NAK, PUT_DONE, GET_DONE ->
                frame.cookie(transmit.peerCookie).status(transmit.status);
            case NOOP, IMMEDIATE, CONNREQ, CONNACK -> {}
        }
        if (transmit.spendsCredit()) {
            transmit.message().header().writeTo(memory, transmit.frameOffset + Frame.LNET_HEADER_AT);
        }
        if (transmit.type.hasDescriptor()) {
            long address = connection.queuePair().keyAddress(transmit.key);
            frame.descriptor(transmit.key, 1)
                    .fragment(0, address, transmit.message().length());
        }
        return frame.length();
    }

    private long awaitAnswer(Transmit transmit) {
        transmit.awaitedCookie = context.ids().next(WorkIds.COOKIE, transmit.index);
        return transmit.awaitedCookie;
    }

    private int postWrites(Connection connection, Transmit transmit) {
        long done = 0;
        for (int i = 0; i < transmit.fragments; i++) {
            Message message = transmit.message();
            int result = connection
                    .queuePair()
                    .postWrite(
                            context.ids().next(WorkIds.WRITE, transmit.index),
                            message.slab(),
                            message.offset() + done,
                            transmit.fragmentLengths[i],
                            transmit.fragmentAddresses[i],
                            transmit.remoteKey,
                            false);
            if (result < 0) {
                return result;
            }
            done += transmit.fragmentLengths[i];
        }
        return 0;
    }

    private int postSend(Connection connection, Transmit transmit, long id, int headBytes) {
        int bodyBytes = transmit.type == FrameType.IMMEDIATE
                ? transmit.message().header().payloadLength()
                : 0;
        Slab body = bodyBytes == 0 ? Slab.EMPTY : transmit.message().slab();
        long bodyOffset = bodyBytes == 0 ? 0 : transmit.message().offset();
        frame.length(headBytes + bodyBytes);
        if (context.tunables().checksums()) {
            frame.sign(body.memory(), bodyOffset, bodyBytes);
        }
        return connection
                .queuePair()
                .postSend(id, transmit.frameSlab, transmit.frameOffset, headBytes, body, bodyOffset, bodyBytes, true);
    }

    /** Returns whether the completion matched. */
    boolean sendCompleted(long id, int status, int endsAt) {
        Transmit transmit = transmits.at(id);
        if (transmit == null || transmit.sendId != id) {
            return false;
        }
        Connection connection = transmit.connection();
        transmit.sendId = WorkIds.NONE;
        connection.room.completed(transmit.type, transmit.writesPosted);
        if (transmit.isOn(connection.awaitingFlush)) {
            return true;
        }
        if (status == CompletionQueue.STATUS_SUCCESS) {
            pathReport.sendCompleted(transmit);
            if (transmit.spendsCredit() || transmit.type == FrameType.PUT_DONE) {
                connection.requestsEndAt = connection.queuePair().bytesSent();
            }
            StreamSocket socket = connection.queuePair().socket();
            if (socket != null && transmit.endsASend()) {
                transmits.written(transmit, socket, (int) socket.writtenBytes() - endsAt);
            }
            transfers.advance(transmit);
            sendQueue.wake(connection);
        } else if (connection.leftOnRequest) {
            boolean mayHaveArrived = connection.queuePair().socket() == null;
            transmits.fail(transmit, mayHaveArrived ? Errno.ECONNABORTED : Errno.ENETRESET, HealthStatus.NONE);
        } else {
            FrameType type = transmit.type;
            transmit.errno = Errno.EIO;
            transmit.health = HealthStatus.REMOTE_DROPPED;
            transmits.end(transmit);
            closer.workFailed(connection, type.name(), status);
        }
        return true;
    }

    /** A write completes only when it fails; its transmit ends with the SEND behind it. Returns whether it matched. */
    boolean writeCompleted(long id, int status) {
        Transmit transmit = transmits.at(id);
        if (status == CompletionQueue.STATUS_SUCCESS
                || transmit == null
                || !transmit.isSending()
                || WorkIds.distance(id, transmit.sendId) > transmit.writesPosted) {
            return false;
        }
        transmit.fail(Errno.EIO, HealthStatus.REMOTE_DROPPED);
        closer.workFailed(transmit.connection(), "RDMA WRITE", status);
        return true;
    }
}
