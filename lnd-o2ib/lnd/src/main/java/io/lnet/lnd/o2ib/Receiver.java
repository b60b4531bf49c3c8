package io.lnet.lnd.o2ib;

import io.lnet.api.Errno;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.MessageType;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.CompletionQueue;
import java.lang.foreign.MemorySegment;

/** Checks what a lane receives, keeps the credits, and passes requests to the router and answers to their transfers. */
final class Receiver {
    private final O2ibLane lane;
    private final Frame frame = new Frame();
    private final Header header = new Header();

    Receiver(O2ibLane lane) {
        this.lane = lane;
    }

    /** Returns 0 or a negated error number. */
    int post(Connection connection, int buffer) {
        ReceiveBuffers buffers = connection.receives;
        long id = lane.ids.next(WorkIds.RECEIVE, ReceiveBuffers.workIndex(connection.slot, buffer));
        int result = connection.queuePair().postRecv(id, buffers.slab, ReceiveBuffers.offset(buffer), Frame.MAX_BYTES);
        if (result < 0) {
            lane.counters.add(Counter.FAILED_POSTS, 1);
        } else {
            buffers.postIds[buffer] = id;
        }
        return result;
    }

    /** Returns whether the completion matched. */
    boolean completed(long id, int status, int bytes) {
        Connection connection = lane.connections.at(ReceiveBuffers.connectionSlot(id));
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
            lane.connections.close(connection, 0);
        } else {
            lane.connections.workFailed(connection, "receive", status);
        }
        return true;
    }

    void takeEarly(Connection connection) {
        for (int buffer : connection.receives.early) {
            if (connection.receives.lengths[buffer] == ReceiveBuffers.FAILED) {
                lane.connections.abort(connection, Errno.EIO, "a receive failed during the handshake");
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
            lane.heard.note(connection.peer.nid.value(), lane.loop.nowNs());
            connection.lastHeardNs = lane.loop.nowNs();
            connection.nudges = 0;
            if (connection.awaitsFirstMessage) {
                connection.awaitsFirstMessage = false;
                connection.checkBy(lane.connections.keepaliveAtNs(connection));
                lane.peers.connected(connection);
            }
            dispatch(connection, buffer);
            lane.sender.wake(connection);
        } catch (ProtocolViolation e) {
            violated(connection, e);
        }
    }

    private void read(Connection connection, int buffer) throws ProtocolViolation {
        ReceiveBuffers buffers = connection.receives;
        frame.read(buffers.slab.memory(), ReceiveBuffers.offset(buffer), buffers.lengths[buffer]);
    }

    private void violated(Connection connection, ProtocolViolation violation) {
        lane.counters.add(Counter.PROTOCOL_ERRORS, 1);
        lane.connections.abort(connection, Errno.EPROTO, violation.getMessage());
    }

    private void checkLink(Connection connection) throws ProtocolViolation {
        if (frame.version() != Frame.VERSION) {
            throw new ProtocolViolation("a version other than the handshake's");
        }
        if (frame.sourceNid() != connection.peer.nid.value() || frame.destinationNid() != lane.ni.nid.value()) {
            throw new ProtocolViolation("a NID other than the handshake's");
        }
        if (frame.sourceStamp() != connection.peerStamp || frame.destinationStamp() != lane.ni.stamp) {
            throw new ProtocolViolation("a stamp other than the handshake's");
        }
        if (connection.credits + frame.credits() > connection.limits.queueDepth()) {
            throw new ProtocolViolation("too many credits: " + frame.credits() + " returned with " + connection.credits
                    + " in hand, at a queue depth of " + connection.limits.queueDepth());
        }
        connection.credits += frame.credits();
    }

    private void dispatch(Connection connection, int buffer) throws ProtocolViolation {
        switch (frame.type()) {
            case NOOP -> repost(connection, buffer);
            case IMMEDIATE, PUT_REQ, GET_REQ -> request(connection, buffer);
            case PUT_ACK, PUT_NAK, GET_DONE -> {
                lane.transfers.answered(connection, frame);
                repost(connection, buffer);
                connection.reserved++;
            }
            case PUT_DONE -> {
                lane.transfers.answered(connection, frame);
                repost(connection, buffer);
                connection.outstanding++;
            }
            case CONNREQ, CONNACK -> throw new ProtocolViolation(frame.type() + " sent as data");
        }
    }

    private void request(Connection connection, int buffer) throws ProtocolViolation {
        if (connection.peerCredits == 0) {
            throw new ProtocolViolation(frame.type() + " sent without a credit");
        }
        connection.peerCredits--;
        MemorySegment memory = connection.receives.slab.memory();
        long headerAt = ReceiveBuffers.offset(buffer) + Frame.LNET_HEADER_AT;
        checkHeader(header.readFrom(memory, headerAt));
        long token = lane.ids.next(WorkIds.RECEIVE, ReceiveBuffers.workIndex(connection.slot, buffer));
        Message message = frame.type() == FrameType.GET_REQ
                ? lane.host.arriveDirectGet(connection.peer.nid, header, token)
                : lane.host.arrive(connection.peer.nid, header, token);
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
                && (lnet.type() != MessageType.GET || !lnet.destination().is(lane.ni.nid))) {
            throw new ProtocolViolation("a GET_REQ holds a " + lnet);
        }
    }

    void resume(Message message) {
        long token = message.token();
        Connection connection = lane.connections.at(ReceiveBuffers.connectionSlot(token));
        if (connection != null
                && connection.isEstablished()
                && ReceiveBuffers.claim(connection.receives.tokens, token)) {
            try {
                read(connection, ReceiveBuffers.buffer(token));
                serve(connection, ReceiveBuffers.buffer(token), message);
                lane.sender.wake(connection);
                return;
            } catch (ProtocolViolation e) {
                violated(connection, e);
            }
        }
        lane.host.received(message, Errno.ECONNABORTED, HealthStatus.NONE);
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
            lane.host.received(message, 0, HealthStatus.OK);
        } else if (frame.type() == FrameType.GET_REQ) {
            lane.transfers.answerGet(connection, frame, message);
        } else {
            returnsCredit = message.length() == 0;
            lane.transfers.answerPut(connection, frame, message);
        }
        repost(connection, buffer);
        if (returnsCredit) {
            connection.outstanding++;
        }
    }

    private void repost(Connection connection, int buffer) {
        int result = connection.isEstablished() ? post(connection, buffer) : 0;
        if (result < 0) {
            lane.connections.abort(connection, Errno.EIO, "cannot post a receive: " + Errno.describe(-result));
        }
    }
}
