package io.lnet.lnd.tcp.transfer;

import io.lnet.api.Errno;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import org.jspecify.annotations.Nullable;

/** An established connection. It turns its socket's events into work for its two halves. */
final class Connection implements SocketHandler, HandedOver {
    final ConnectionTerms terms;
    final Sender sender;
    final Receiver receiver;
    private final LaneContext context;
    private final Siblings siblings;

    /** What a connection asks of all the connections to its peer. */
    interface Siblings {
        void acknowledge(long cookie, Sender arrivedOn) throws ProtocolViolation;

        /** The cause is null if the peer simply hung up. */
        void failed(int errno, HealthStatus status, @Nullable String cause);
    }

    Connection(
            LaneContext context,
            Workspace workspace,
            Transmits transmits,
            AwaitedAcks acks,
            DeadlineTimer deadlines,
            ConnectionTerms terms,
            HelperLoop helper,
            Siblings siblings) {
        this.context = context;
        this.terms = terms;
        this.siblings = siblings;
        this.sender = new Sender(context, workspace, transmits, acks, deadlines, terms, helper, this::onError);
        this.receiver = new Receiver(
                context, workspace, acks, deadlines, terms, helper, cookie -> siblings.acknowledge(cookie, sender));
    }

    void open() {
        context.count(Counter.CONNECTIONS);
        terms.socket().attach(context.loop(), this);
        context.tunables().applyTo(terms.socket());
    }

    @Override
    public void onReadable() {
        try {
            int result = receiver.read();
            if (result == StreamSocket.END_OF_STREAM) {
                String cause = receiver.isInsideFrame() ? "it hung up inside a frame" : null;
                siblings.failed(Errno.ECONNRESET, HealthStatus.LOCAL_ERROR, cause);
            } else if (result < 0) {
                onError(-result);
            }
        } catch (ProtocolViolation e) {
            violated(e);
        }
    }

    void resume() {
        try {
            receiver.resume();
        } catch (ProtocolViolation e) {
            violated(e);
        }
    }

    private void violated(ProtocolViolation violation) {
        context.count(Counter.PROTOCOL_ERRORS);
        siblings.failed(Errno.EPROTO, HealthStatus.LOCAL_ERROR, violation.getMessage());
    }

    @Override
    public void onWritable() {
        sender.flush();
    }

    @Override
    public void onError(int errno) {
        HealthStatus status = errno == Errno.ETIMEDOUT ? HealthStatus.REMOTE_TIMEOUT : HealthStatus.LOCAL_ERROR;
        siblings.failed(errno, status, Errno.describe(errno));
    }

    void detach() {
        terms.socket().detach();
        receiver.takeInDelegatedRead();
        sender.takeInDelegatedWrite();
        sender.stop();
    }

    void close() {
        context.count(Counter.CONNECTIONS, -1);
        terms.socket().close();
        receiver.giveBufferBack();
        sender.stop();
    }

    void endMessages(int errno, HealthStatus sendStatus, HealthStatus receiveStatus) {
        receiver.failPayload(errno, receiveStatus);
        sender.failAll(errno, sendStatus);
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.markConnection();
        terms.declare(fields);
        fields.part("sender", sender);
        fields.part("receiver", receiver);
    }
}
