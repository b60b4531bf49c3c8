package io.lnet.lnd.example;

import io.lnet.api.Errno;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An accepted connection, which reads each header and then places its payload where the router says. */
final class Incoming extends Connection {
    static final HandoverKey<Long> TOKEN = new HandoverKey<>("token", Long.class);

    private final long token;
    private final Header header = new Header();

    /** Null until its header is whole. */
    private @Nullable Message message;

    /** While the router has no memory for the message, the socket is left unread, which holds the peer back. */
    private boolean waiting;

    /** Of the header, and then of the payload. */
    private int bytesRead;

    Incoming(LaneHost host, Memory memory, Identity identity, long timeoutNs, Runnable onClosed, long token) {
        super(host, memory, identity, timeoutNs, onClosed);
        this.token = token;
    }

    @Override
    void attach() {
        super.attach();
        identity.socket().wantRead(!waiting);
    }

    @Override
    public void onReadable() {
        int count = identity.socket().read(nextRange());
        if (count < 0) {
            onError(count == StreamSocket.END_OF_STREAM ? Errno.ECONNRESET : -count);
        } else if (count > 0) {
            moved();
            bytesRead += count;
            if (message == null && bytesRead == Header.BYTES) {
                reportHeader();
            } else {
                endIfWhole();
            }
        }
    }

    private IoVector nextRange() {
        MemorySegment scratch = identity.scratch().memory();
        if (message == null) {
            return vector.clear().add(scratch, bytesRead, Header.BYTES - bytesRead);
        }
        return bytesRead < message.length()
                ? vector.clear()
                        .add(message.slab().memory(), message.offset() + bytesRead, message.length() - bytesRead)
                : vector.clear()
                        .add(
                                scratch,
                                0,
                                Math.min(SCRATCH_BYTES, message.header().payloadLength() - bytesRead));
    }

    private void reportHeader() {
        try {
            message = host.arrive(
                    identity.peer(), header.readFrom(identity.scratch().memory(), 0), token);
            bytesRead = 0;
            waiting = message.isWaiting();
            identity.socket().wantRead(!waiting);
            endIfWhole();
        } catch (ProtocolViolation e) {
            onError(Errno.EPROTO);
        }
    }

    void resume() {
        waiting = false;
        moved();
        identity.socket().wantRead(true);
        endIfWhole();
    }

    private void endIfWhole() {
        if (message != null && bytesRead == message.header().payloadLength()) {
            endMessages(0, HealthStatus.OK);
        }
    }

    /** An arrival that waits stays with the router, and ends when it is resumed. */
    @Override
    void endMessages(int errno, HealthStatus status) {
        Message ended = message;
        if (ended != null && !waiting) {
            message = null;
            bytesRead = 0;
            host.received(ended, errno, status);
        }
    }

    @Override
    public void onWritable() {
        identity.socket().wantWrite(false);
    }

    int bytesRead() {
        return bytesRead;
    }

    @Override
    boolean isBusy() {
        return !waiting && (message != null || bytesRead > 0);
    }

    @Override
    public void declare(HandoverFields fields) {
        super.declare(fields);
        fields.fixed(TOKEN, token);
        message = fields.optional("message", Message.class, message);
        waiting = fields.value("waiting", waiting);
        bytesRead = fields.value("bytesRead", bytesRead);
    }
}
