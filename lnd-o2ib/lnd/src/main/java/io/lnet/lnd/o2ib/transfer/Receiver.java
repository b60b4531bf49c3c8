package io.lnet.lnd.o2ib.transfer;

import io.lnet.api.Errno;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.MessageType;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Connections;
import io.lnet.lnd.o2ib.connection.QueuePairs;
import io.lnet.lnd.o2ib.connection.ReceiveBuffers;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.CompletionQueue;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Checks what a lane receives, keeps the credits, and passes requests to the router and answers to their transfers. */
public final class Receiver {
    private final Frame frame = new Frame();
    private final Header header = new Header();
    private final LaneContext context;
    private final Connections connections;
    private final QueuePairs queuePairs;
    private final Closer closer;
    private final SendQueue sendQueue;
    private final Transfers transfers;
    private final Consumer<Connection> onFirstMessage;

    public Receiver(
            LaneContext context,
            Connections connections,
            QueuePairs queuePairs,
            Closer closer,
            SendQueue sendQueue,
            Transfers transfers,
            Consumer<Connection> onFirstMessage) {
        this.context = context;
        this.connections = connections;
        this.queuePairs = queuePairs;
        this.closer = closer;
        this.sendQueue = sendQueue;
        this.transfers = transfers;
        this.onFirstMessage = onFirstMessage;
    }

    /** Returns whether the completion matched. */
    boolean completed(long id, int status, int bytes) {
        Connection connection = connections.at(ReceiveBuffers.connectionSlot(id));
        if (connection == null || !ReceiveBuffers.claim(connection.receives.postIds, id)) {
            return false;
        }
        int buffer = ReceiveBuffers.buffer(id);
        boolean success = status == CompletionQueue.STATUS_SUCCESS;
        connection.receives.lengths[buffer] = success ? Math.min(bytes, Frame.MAX_BYTES) : ReceiveBuffers.FAILED;
        if (!connection.isEstablished()) {
            connection.receives.early.add(buffer);
        } else if (success) {
            take(connection, buffer);
        } else if (status == CompletionQueue.STATUS_FLUSHED) {
            // An orderly disconnect flushes receives too, and may be heard here first.
            closer.close(connection, 0);
        } else {
            closer.workFailed(connection, "receive", status);
        }
        return true;
    }

    public void takeEarly(Connection connection) {
        for (int buffer : connection.receives.early) {
            if (connection.receives.lengths[buffer] == ReceiveBuffers.FAILED) {
                closer.abort(connection, Errno.EIO, "a receive failed during the handshake");
            } else if (connection.isEstablished()) {
                take(connection, buffer);
            }
        }
        connection.receives.early.clear();
    }

    private void take(Connection connection, int buffer) {
        try {
            read(connection, buffer);
            checkLink(connection);
            context.heard().note(connection.peer.nid.value(), context.nowNs());
            connection.lastHeardNs = context.nowNs();
            connection.nudges = 0;
            if (connection.awaitsFirstMessage) {
                connection.awaitsFirstMessage = false;
                connection.checkBy(connection.keepaliveAtNs(context.tunables()));
                onFirstMessage.accept(connection);
            }
            dispatch(connection, buffer);
            sendQueue.wake(connection);
        } catch (ProtocolViolation e) {
            violated(connection, e);
        }
    }

    private void read(Connection connection, int buffer) throws ProtocolViolation {
        ReceiveBuffers buffers = connection.receives;
        frame.read(buffers.slab.memory(), ReceiveBuffers.offset(buffer), buffers.lengths[buffer]);
    }

    private void violated(Connection connection, ProtocolViolation violation) {
        context.count(Counter.PROTOCOL_ERRORS, 1);
        closer.abort(connection, Errno.EPROTO, violation.getMessage());
    }

    private void checkLink(Connection connection) throws ProtocolViolation {
        if (frame.version() != Frame.VERSION) {
            throw new ProtocolViolation("a version other than the handshake's");
        }
        if (frame.sourceNid() != connection.peer.nid.value()
                || frame.destinationNid() != context.ni().nid().value()) {
            throw new ProtocolViolation("a NID other than the handshake's");
        }
        if (frame.sourceStamp() != connection.peerStamp
                || frame.destinationStamp() != context.ni().stamp()) {
            throw new ProtocolViolation("a stamp other than the handshake's");
        }
        connection.credits.takeReturned(frame.credits(), connection.limits.queueDepth());
    }

    private void dispatch(Connection connection, int buffer) throws ProtocolViolation {
        switch (frame.type()) {
            case NOOP -> repost(connection, buffer);
            case IMMEDIATE, PUT_REQ, GET_REQ -> request(connection, buffer);
            case PUT_ACK, PUT_NAK, GET_DONE -> {
                transfers.answered(connection, frame);
                repost(connection, buffer);
                connection.credits.releaseAnswer();
            }
            case PUT_DONE -> {
                transfers.answered(connection, frame);
                repost(connection, buffer);
                connection.credits.oweOne();
            }
            case CONNREQ, CONNACK -> throw new ProtocolViolation(frame.type() + " sent as data");
        }
    }

    private void request(Connection connection, int buffer) throws ProtocolViolation {
        connection.credits.peerSpendsOn(frame.type());
        MemorySegment memory = connection.receives.slab.memory();
        long headerAt = ReceiveBuffers.offset(buffer) + Frame.LNET_HEADER_AT;
        checkHeader(header.readFrom(memory, headerAt));
        long token = context.ids().next(WorkIds.RECEIVE, ReceiveBuffers.workIndex(connection.slot, buffer));
        Message message = frame.type() == FrameType.GET_REQ
                ? context.host().arriveDirectGet(connection.peer.nid, header, token)
                : context.host().arrive(connection.peer.nid, header, token);
        if (message.isWaiting()) {
            connection.receives.tokens[buffer] = token;
        } else {
            serve(connection, buffer, message);
        }
    }

    private void checkHeader(Header lnet) throws ProtocolViolation {
        lnet.validate();
        if (frame.type() == FrameType.IMMEDIATE && lnet.payloadLength() > frame.length() - Frame.PAYLOAD_AT) {
            throw new ProtocolViolation("an IMMEDIATE of " + frame.length() + " bytes is too short for a " + lnet);
        }
        if (frame.type() == FrameType.GET_REQ
                && (lnet.type() != MessageType.GET
                        || !lnet.destination().is(context.ni().nid()))) {
            throw new ProtocolViolation("a GET_REQ holds a " + lnet);
        }
    }

    public void resume(Message message) {
        long token = message.token();
        Connection connection = connections.at(ReceiveBuffers.connectionSlot(token));
        if (connection != null
                && connection.isEstablished()
                && ReceiveBuffers.claim(connection.receives.tokens, token)) {
            try {
                read(connection, ReceiveBuffers.buffer(token));
                serve(connection, ReceiveBuffers.buffer(token), message);
                sendQueue.wake(connection);
                return;
            } catch (ProtocolViolation e) {
                violated(connection, e);
            }
        }
        context.host().received(message, Errno.ECONNABORTED, HealthStatus.NONE);
    }

    /** A PUT_REQ that is given a sink keeps its credit, which comes back with the PUT_DONE. */
    private void serve(Connection connection, int buffer, Message message) {
        boolean returnsCredit = true;
        if (frame.type() == FrameType.IMMEDIATE) {
            if (message.length() > 0) {
                MemorySegment.copy(
                        connection.receives.slab.memory(),
                        ReceiveBuffers.offset(buffer) + Frame.PAYLOAD_AT,
                        message.slab().memory(),
                        message.offset(),
                        message.length());
            }
            context.host().received(message, 0, HealthStatus.OK);
        } else if (frame.type() == FrameType.GET_REQ) {
            transfers.answerGet(connection, frame, message);
        } else {
            returnsCredit = message.length() == 0;
            transfers.answerPut(connection, frame, message);
        }
        repost(connection, buffer);
        if (returnsCredit) {
            connection.credits.oweOne();
        }
    }

    private void repost(Connection connection, int buffer) {
        int result = connection.isEstablished() ? queuePairs.postReceive(connection, buffer) : 0;
        if (result < 0) {
            closer.abort(connection, Errno.EIO, "cannot post a receive: " + Errno.describe(-result));
        }
    }
}
