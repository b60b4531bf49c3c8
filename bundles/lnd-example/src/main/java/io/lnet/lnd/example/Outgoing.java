package io.lnet.lnd.example;

import io.lnet.api.Errno;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import java.util.ArrayDeque;

/** A dialled connection, which writes the messages for one peer in turn. */
final class Outgoing extends Connection {
    private final ArrayDeque<Message> queue = new ArrayDeque<>();
    private boolean connected;

    /** How much of the first message's frame the socket has taken. */
    private int written;

    Outgoing(LaneHost host, Memory memory, Identity identity, long timeoutNs, Runnable onClosed) {
        super(host, memory, identity, timeoutNs, onClosed);
    }

    @Override
    void attach() {
        super.attach();
        identity.socket().wantWrite(isBusy());
    }

    void send(Message message) {
        if (queue.isEmpty()) {
            moved();
            identity.socket().wantWrite(true);
        }
        queue.add(message);
        if (!connected) {
            host.awaitsConnection(message);
        }
    }

    @Override
    public void onWritable() {
        connected = true;
        Message message = queue.peek();
        if (message == null) {
            identity.socket().wantWrite(false);
            return;
        }
        int payloadBytes = message.header().payloadLength();
        int headerDone = Math.min(written, Header.BYTES);
        int payloadDone = written - headerDone;
        message.header().writeTo(identity.scratch().memory(), 0);
        vector.clear().add(identity.scratch().memory(), headerDone, Header.BYTES - headerDone);
        if (payloadBytes > 0) {
            vector.add(message.slab().memory(), message.offset() + payloadDone, payloadBytes - payloadDone);
        }
        int count = identity.socket().write(vector);
        if (count < 0) {
            onError(-count);
        } else if (count > 0) {
            moved();
            written += count;
            if (written == Header.BYTES + payloadBytes) {
                written = 0;
                host.written(queue.remove(), identity.socket(), 0);
            }
        }
    }

    /** The peer sends nothing here, so it has hung up. */
    @Override
    public void onReadable() {
        onError(Errno.ECONNRESET);
    }

    @Override
    public void onError(int errno) {
        if (!connected) {
            host.neighbourDown(identity.peer());
        }
        super.onError(errno);
    }

    void recall() {
        while (queue.size() > (written > 0 ? 1 : 0)) {
            host.sent(queue.removeLast(), Errno.EAGAIN, HealthStatus.NONE);
        }
    }

    @Override
    boolean isBusy() {
        return !queue.isEmpty();
    }

    @Override
    void endMessages(int errno, HealthStatus status) {
        while (!queue.isEmpty()) {
            host.sent(queue.remove(), errno, status);
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        super.declare(fields);
        fields.each("queue", Message.class, queue);
        connected = fields.value("connected", connected);
        written = fields.value("written", written);
    }
}
