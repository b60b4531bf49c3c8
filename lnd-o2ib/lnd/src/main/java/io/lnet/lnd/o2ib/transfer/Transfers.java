package io.lnet.lnd.o2ib.transfer;

import io.lnet.api.Errno;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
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
import io.lnet.verbs.QueuePair;

/**
 * The PUT and GET sequences.
 *
 * <pre>
 * PUT_REQ -&gt;                      GET_REQ with a key -&gt;
 *    &lt;- PUT_ACK with a key           &lt;- WRITEs, GET_DONE
 * WRITEs, PUT_DONE -&gt;
 * </pre>
 *
 * A sink's message ends only when its key is dead.
 */
public record Transfers(
        LaneContext context, Transmits transmits, Closer closer, SendQueue sendQueue, Progress progress) {
    private static final int MAX_ERRNO = 4095;

    void answerPut(Connection connection, Frame request, Message message) {
        if (message.length() == 0) {
            decline(connection, FrameType.PUT_NAK, request.cookie(), 0);
            context.host().received(message, 0, HealthStatus.OK);
        } else {
            Transmit ack = transmits.take(FrameType.PUT_ACK, message);
            ack.peerCookie = request.cookie();
            sendQueue.queue(connection, ack);
        }
    }

    void answerGet(Connection connection, Frame request, Message message) {
        if (message.isDiscarded()) {
            decline(connection, FrameType.GET_DONE, request.cookie(), Errno.ENODATA);
            context.host().received(message, 0, HealthStatus.OK);
            return;
        }
        Transmit done = transmits.take(FrameType.GET_DONE, message);
        done.peerCookie = request.cookie();
        sendQueue.queue(connection, done);
        planWrites(done, request, message.length(), HealthStatus.LOCAL_ERROR);
    }

    private void decline(Connection connection, FrameType type, long cookie, int errno) {
        Transmit answer = transmits.take(type, null);
        answer.peerCookie = cookie;
        answer.status = -errno;
        sendQueue.queue(connection, answer);
    }

    /** If the writes cannot be made, the transmit tells the peer why instead. */
    private void planWrites(Transmit transmit, Frame sink, long bytes, HealthStatus blame) {
        Connection connection = transmit.connection();
        int errno = Errno.EPROTO;
        if (bytes <= transmit.message().length() && bytes <= sink.descriptorBytes()) {
            transmit.planWrites(sink, (int) bytes);
            if (transmit.fragments <= connection.limits.maxFragments()
                    && connection.room.couldEverFit(transmit.fragments)) {
                return;
            }
            errno = Errno.EMSGSIZE;
        }
        transmit.fragments = 0;
        transmit.status = -errno;
        spoil(
                transmit,
                errno,
                blame,
                "a sink of " + sink.descriptorBytes() + " bytes in " + sink.fragmentCount() + " fragments");
    }

    private void spoil(Transmit transmit, int errno, HealthStatus blame, String cause) {
        transmit.fail(errno, blame);
        context.count(Counter.BAD_TRANSFERS, 1);
        context.log()
                .warn(
                        "a transfer of {} bytes with {} failed: {} [{}]",
                        transmit.message().length(),
                        transmit.connection().peer.nid,
                        cause,
                        Errno.describe(errno));
    }

    /**
     * Opens the key of a PUT_ACK or GET_REQ that is about to be posted. Returns false if the transmit has ended instead, or
     * will be queued again when its key is open.
     */
    boolean openSink(Transmit transmit) {
        Connection connection = transmit.connection();
        Message message = transmit.message();
        context.count(Counter.SINK_BYTES, message.length());
        if (context.tunables().scrubBuffers() && !context.adapter().device().countsPlacedBytes()) {
            // An adapter cannot tell what the peer leaves unwritten, which would still hold an earlier message.
            context.count(Counter.SCRUBBED_BYTES, message.scrub());
        }
        long id = context.ids().next(WorkIds.OPEN_KEY, transmit.index);
        long key = connection.queuePair().openKey(id, message.slab(), message.offset(), message.length());
        if (key < 0) {
            endWithoutSink(transmit, (int) -key);
            return false;
        }
        transmit.keyOpen = true;
        connection.room.keyOpened();
        if (key == QueuePair.KEY_PENDING) {
            transmit.keyWorkId = id;
            connection.active.add(transmit);
            return false;
        }
        transmit.key = (int) key;
        return true;
    }

    /** Returns whether the completion matched. */
    boolean keyOpened(long id, int status, int key) {
        Transmit transmit = transmits.at(id);
        if (transmit == null || transmit.keyWorkId != id) {
            return false;
        }
        Connection connection = transmit.connection();
        transmit.keyWorkId = WorkIds.NONE;
        if (transmit.isOn(connection.awaitingFlush)) {
            return true;
        }
        if (!connection.isEstablished() || status == CompletionQueue.STATUS_FLUSHED) {
            transmits.fail(transmit, Errno.ECONNABORTED, HealthStatus.NONE);
            closer.close(connection, 0);
        } else if (status == CompletionQueue.STATUS_SUCCESS) {
            transmit.key = key;
            (transmit.spendsCredit() ? connection.credited : connection.uncredited).add(transmit);
            sendQueue.wake(connection);
        } else {
            transmit.keyOpen = false;
            connection.room.keyClosed();
            endWithoutSink(transmit, Errno.ENOMEM);
        }
        return true;
    }

    private void endWithoutSink(Transmit transmit, int errno) {
        Connection connection = transmit.connection();
        spoil(transmit, errno, HealthStatus.LOCAL_ERROR, "the device cannot open a sink");
        if (transmit.type == FrameType.PUT_ACK) {
            connection.credits.oweOne();
            decline(connection, FrameType.PUT_NAK, transmit.peerCookie, errno);
        } else {
            connection.credits.releaseAnswer();
            sendQueue.wake(connection);
        }
        transmits.end(transmit);
    }

    /** Takes a PUT_ACK, PUT_NAK, PUT_DONE or GET_DONE. */
    void answered(Connection connection, Frame answer) throws ProtocolViolation {
        Transmit transmit = awaiting(connection, answer);
        transmit.awaitedCookie = WorkIds.NONE;
        if (answer.type() == FrameType.PUT_ACK) {
            transmit.peerCookie = answer.sinkCookie();
            transmit.owesPutDone = true;
            planWrites(transmit, answer, answer.descriptorBytes(), HealthStatus.REMOTE_ERROR);
        } else {
            takeStatus(transmit, answer.status());
        }
        if (transmit.keyOpen) {
            if (transmit.type == FrameType.PUT_ACK) {
                context.host().landed(transmit.message());
            }
            revokeKey(transmit);
        } else {
            advance(transmit);
        }
    }

    private Transmit awaiting(Connection connection, Frame answer) throws ProtocolViolation {
        FrameType asked = switch (answer.type()) {
            case PUT_DONE -> FrameType.PUT_ACK;
            case GET_DONE -> FrameType.GET_REQ;
            default -> FrameType.PUT_REQ;
        };
        Transmit transmit = transmits.at(answer.cookie());
        if (transmit == null
                || !transmit.isOn(connection.active)
                || !transmit.awaitsAnswer()
                || transmit.awaitedCookie != answer.cookie()
                || transmit.type != asked) {
            throw new ProtocolViolation(answer.type() + " with unknown cookie 0x" + Long.toHexString(answer.cookie()));
        }
        return transmit;
    }

    /** A reply may be shorter than its sink, but a PUT must fill it. */
    private void takeStatus(Transmit transmit, int status) {
        int offered = transmit.message().length();
        transmit.status = status;
        if (status < 0) {
            transmit.fail(status < -MAX_ERRNO ? Errno.EPROTO : -status, HealthStatus.REMOTE_ERROR);
        } else if (transmit.keyOpen && (transmit.type == FrameType.PUT_ACK ? status != offered : status > offered)) {
            spoil(transmit, Errno.EPROTO, HealthStatus.REMOTE_ERROR, "it claims " + status + " bytes");
        }
    }

    private void revokeKey(Transmit transmit) {
        Connection connection = transmit.connection();
        long id = context.ids().next(WorkIds.REVOKE, transmit.index);
        int result = connection.queuePair().revokeKey(id, transmit.key);
        if (result < 0) {
            context.count(Counter.FAILED_POSTS, 1);
            transmits.fail(transmit, -result, HealthStatus.NONE);
            closer.abort(connection, Errno.EIO, "cannot revoke a key: " + Errno.describe(-result));
        } else {
            transmit.keyWorkId = id;
        }
    }

    /** Returns whether the completion matched. */
    boolean keyRevoked(long id, int status, int placedBytes) {
        Transmit transmit = transmits.at(id);
        if (transmit == null || transmit.keyWorkId != id) {
            return false;
        }
        Connection connection = transmit.connection();
        transmit.keyWorkId = WorkIds.NONE;
        if (transmit.isOn(connection.awaitingFlush)) {
            return true;
        }
        if (status != CompletionQueue.STATUS_SUCCESS) {
            transmits.fail(transmit, Errno.EIO, HealthStatus.NONE);
            closer.workFailed(connection, "key revocation", status);
            return true;
        }
        transmit.keyOpen = false;
        connection.room.keyClosed();
        if (transmit.errno == 0 && placedBytes != QueuePair.PLACED_UNKNOWN && placedBytes < transmit.status) {
            String cause = "it claims " + transmit.status + " bytes but wrote " + placedBytes;
            spoil(transmit, Errno.EPROTO, HealthStatus.REMOTE_ERROR, cause);
        }
        advance(transmit);
        sendQueue.wake(connection);
        return true;
    }

    /** Takes the next step once the device has finished with the transmit; an answer may overtake a completion. */
    void advance(Transmit transmit) {
        if (transmit.isSending() || transmit.awaitsKeyWork()) {
            return;
        }
        Connection connection = transmit.connection();
        if (!transmit.awaitsAnswer() && !transmit.owesPutDone) {
            progress.ended(transmit);
            transmits.end(transmit);
        } else if (!connection.isEstablished()) {
            transmits.fail(transmit, Errno.ECONNABORTED, HealthStatus.NONE);
        } else if (transmit.owesPutDone) {
            transmit.owesPutDone = false;
            transmit.type = FrameType.PUT_DONE;
            sendQueue.queue(connection, transmit);
        }
    }
}
