package io.lnet.lnd.o2ib;

import io.lnet.api.Errno;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.CompletionQueue;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Posts a lane's transmits as credits and queue room allow, and takes their completions. */
final class Sender {
    private static final int MAX_NOOPS = 2;

    private final O2ibLane lane;
    private final Frame frame = new Frame();
    final Queue<Connection> woken = new ArrayDeque<>();
    private final Runnable flush = this::flush;

    Sender(O2ibLane lane) {
        this.lane = lane;
    }

    /** Queues the transmit on an established connection, and starts its deadline. */
    void queue(Connection connection, Transmit transmit) {
        adopt(connection, transmit);
        switch (transmit.type) {
            case PUT_REQ, GET_REQ -> connection.unreserved.add(transmit);
            case IMMEDIATE -> connection.credited.add(transmit);
            default -> connection.uncredited.add(transmit);
        }
        wake(connection);
    }

    private void adopt(Connection connection, Transmit transmit) {
        transmit.connection = connection;
        transmit.queuedNs = lane.loop.nowNs();
        transmit.deadlineNs = lane.loop.nowNs() + lane.tunables.timeoutNs();
        connection.checkBy(transmit.deadlineNs);
    }

    /** Posting waits for the end of the loop's batch, so that an answer made in it carries the credits, not a NOOP. */
    void wake(Connection connection) {
        if (!connection.woken) {
            connection.woken = true;
            if (woken.isEmpty()) {
                lane.loop.defer(flush);
            }
            woken.add(connection);
        }
    }

    private void flush() {
        for (Connection connection = woken.poll(); connection != null; connection = woken.poll()) {
            connection.woken = false;
            try {
                reserveAnswers(connection);
                for (Transmit next = next(connection); next != null; next = next(connection)) {
                    post(connection, next);
                }
            } catch (RuntimeException | Error bug) {
                lane.survive(bug, connection);
            }
        }
    }

    private static void reserveAnswers(Connection connection) {
        Transmit request = connection.unreserved.first();
        while (request != null && connection.reserved > 0) {
            connection.reserved--;
            connection.credited.add(request);
            request = connection.unreserved.first();
        }
    }

    private @Nullable Transmit next(Connection connection) {
        if (!connection.canSend() || connection.sends >= connection.maxSends) {
            return null;
        }
        Transmit next = connection.uncredited.first();
        if (next == null && connection.credits > 0) {
            next = connection.credited.first();
        }
        if (next != null
                && connection.slots + next.fragments < connection.maxSlots
                && (!next.needsKey() || connection.keys < connection.maxKeys)) {
            return next;
        }
        if ((connection.noopDue || connection.outstanding >= connection.highWater)
                && connection.noops < MAX_NOOPS
                && connection.slots < connection.maxSlots) {
            Transmit noop = lane.transmits.take(FrameType.NOOP, null);
            adopt(connection, noop);
            return noop;
        }
        return null;
    }

    private void post(Connection connection, Transmit transmit) {
        if (transmit.needsKey() && !lane.transfers.openSink(transmit)) {
            return;
        }
        connection.active.add(transmit);
        int headBytes = encode(connection, transmit);
        int result = postWrites(connection, transmit);
        long id = lane.ids.next(WorkIds.SEND, transmit.index);
        if (result == 0) {
            result = postSend(connection, transmit, id, headBytes);
        }
        if (result < 0) {
            String what = "cannot post a " + transmit.type;
            transmit.postFailed = true;
            lane.counters.add(Counter.FAILED_POSTS, 1);
            lane.transmits.fail(transmit, -result, HealthStatus.NONE);
            lane.connections.abort(connection, Errno.EIO, what + ": " + Errno.describe(-result));
            return;
        }
        transmit.sendId = id;
        transmit.postedNs = lane.loop.nowNs();
        transmit.writesPosted = transmit.fragments;
        connection.sends++;
        connection.slots += transmit.writesPosted + 1;
        connection.peerCredits += connection.outstanding;
        connection.outstanding = 0;
        connection.noopDue = false;
        connection.lastSendNs = lane.loop.nowNs();
        if (transmit.spendsCredit()) {
            connection.credits--;
        } else if (transmit.type == FrameType.NOOP) {
            connection.noops++;
            lane.counters.add(Counter.NOOPS_SENT, 1);
        }
    }

    /** Returns the length of what lies in the transmit's own frame. */
    private int encode(Connection connection, Transmit transmit) {
        MemorySegment memory = transmit.frameSlab.memory();
        frame.start(memory, transmit.frameOffset, transmit.type, ByteOrder.nativeOrder())
                .credits(connection.outstanding)
                .source(lane.ni.nid.value(), lane.ni.stamp)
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
        transmit.awaitedCookie = lane.ids.next(WorkIds.COOKIE, transmit.index);
        return transmit.awaitedCookie;
    }

    private int postWrites(Connection connection, Transmit transmit) {
        long done = 0;
        for (int i = 0; i < transmit.fragments; i++) {
            Message message = transmit.message();
            int result = connection
                    .queuePair()
                    .postWrite(
                            lane.ids.next(WorkIds.WRITE, transmit.index),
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
        if (lane.tunables.checksums()) {
            frame.sign(body.memory(), bodyOffset, bodyBytes);
        }
        return connection
                .queuePair()
                .postSend(id, transmit.frameSlab, transmit.frameOffset, headBytes, body, bodyOffset, bodyBytes, true);
    }

    /** Returns whether the completion matched. */
    boolean sendCompleted(long id, int status, int endsAt) {
        Transmit transmit = lane.transmits.at(id);
        if (transmit == null || transmit.sendId != id) {
            return false;
        }
        Connection connection = transmit.connection();
        transmit.sendId = WorkIds.NONE;
        connection.sends--;
        connection.slots -= transmit.writesPosted + 1;
        if (transmit.type == FrameType.NOOP) {
            connection.noops--;
        }
        if (connection.awaitingFlush.equals(transmit.list)) {
            return true;
        }
        if (status == CompletionQueue.STATUS_SUCCESS) {
            lane.pathReport.sendCompleted(transmit);
            if (transmit.spendsCredit() || transmit.type == FrameType.PUT_DONE) {
                connection.requestsEndAt = connection.queuePair().bytesSent();
            }
            StreamSocket socket = connection.queuePair().socket();
            if (socket != null && transmit.endsASend()) {
                lane.transmits.written(transmit, socket, (int) socket.writtenBytes() - endsAt);
            }
            lane.transfers.advance(transmit);
            wake(connection);
        } else if (connection.leftOnRequest) {
            boolean mayHaveArrived = connection.queuePair().socket() == null;
            lane.transmits.fail(transmit, mayHaveArrived ? Errno.ECONNABORTED : Errno.ENETRESET, HealthStatus.NONE);
        } else {
            FrameType type = transmit.type;
            transmit.errno = Errno.EIO;
            transmit.health = HealthStatus.REMOTE_DROPPED;
            lane.transmits.end(transmit);
            lane.connections.workFailed(connection, type.name(), status);
        }
        return true;
    }

    /** A write completes only when it fails; its transmit ends with the SEND behind it. Returns whether it matched. */
    boolean writeCompleted(long id, int status) {
        Transmit transmit = lane.transmits.at(id);
        if (status == CompletionQueue.STATUS_SUCCESS
                || transmit == null
                || !transmit.isSending()
                || WorkIds.distance(id, transmit.sendId) > transmit.writesPosted) {
            return false;
        }
        transmit.fail(Errno.EIO, HealthStatus.REMOTE_DROPPED);
        lane.connections.workFailed(transmit.connection(), "RDMA WRITE", status);
        return true;
    }
}
