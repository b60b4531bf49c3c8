package io.lnet.lnd.tcp.connect;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.wire.ConnectionRequest;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.HandshakeIo;
import io.lnet.lnd.tcp.wire.Hello;
import io.lnet.lnd.tcp.wire.UnknownVersion;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One dialled socket, until the peer's HELLO has been read. */
final class OutboundHandshake implements SocketHandler, HandedOver {
    private static final HandoverKey<StreamSocket> SOCKET = new HandoverKey<>("socket", StreamSocket.class);
    private static final HandoverKey<Integer> VERSION = new HandoverKey<>("protocol", Integer.class);
    private static final HandoverKey<ConnectionType> TYPE = new HandoverKey<>("type", ConnectionType.class);

    private final LaneContext context;
    private final HandshakeIo io;
    private final Outcome outcome;
    private final StreamSocket socket;
    private final Hello ours;
    private final ByteBuffer unsent = ByteBuffer.allocate(ConnectionRequest.LARGE_BYTES + Hello.V4_BYTES);
    private final ByteBuffer received = ByteBuffer.allocate(Hello.MAX_BYTES);
    private boolean connected;
    private long deadlineNs;

    /** Hears how a handshake ends. */
    interface Outcome {
        /** The peer has answered our HELLO. The socket is detached. */
        void answered(StreamSocket socket, Hello ours, Hello theirs);

        void failed(int errno, @Nullable String cause);
    }

    OutboundHandshake(LaneContext context, HandshakeIo io, Outcome outcome, Nid peer, HandoverFields saved) {
        this(context, io, outcome, saved.get(SOCKET), context.hello(saved.get(VERSION), peer, saved.get(TYPE)));
    }

    OutboundHandshake(LaneContext context, HandshakeIo io, Outcome outcome, StreamSocket socket, Hello ours) {
        this.context = context;
        this.io = io;
        this.outcome = outcome;
        this.socket = socket;
        this.ours = ours;
        unsent.put(new ConnectionRequest(ours.destination()).encode())
                .put(ours.encode())
                .flip();
    }

    void start() {
        deadlineNs = context.nowNs() + context.timeoutNs();
        attach();
    }

    void attach() {
        socket.attach(context.loop(), this);
        socket.wantWrite(unsent.hasRemaining());
    }

    void detach() {
        socket.detach();
    }

    long deadlineNs() {
        return deadlineNs;
    }

    @Override
    public void onWritable() {
        if (!connected) {
            connected = true;
            deadlineNs = context.nowNs() + context.timeoutNs();
        }
        int errno = io.write(socket, unsent);
        if (errno != 0) {
            onError(errno);
        } else if (!unsent.hasRemaining()) {
            socket.wantWrite(false);
        }
    }

    @Override
    public void onReadable() {
        try {
            Hello theirs = io.readHello(socket, received);
            if (theirs != null) {
                check(theirs);
                socket.detach();
                outcome.answered(socket, ours, theirs);
            }
        } catch (ProtocolViolation | UnknownVersion e) {
            context.count(Counter.PROTOCOL_ERRORS);
            outcome.failed(Errno.EPROTO, e.getMessage());
        } catch (ErrnoException e) {
            onError(e.errno());
        }
    }

    private void check(Hello theirs) throws ProtocolViolation {
        if (!theirs.source().equals(ours.destination()) || theirs.sourcePid() != Header.LUSTRE_PID) {
            throw new ProtocolViolation(
                    "the answer came from " + Integer.toUnsignedString(theirs.sourcePid()) + "-" + theirs.source());
        }
        if (theirs.type() == ConnectionType.NONE) {
            return;
        }
        if (theirs.type() != ours.type().inverse()) {
            throw new ProtocolViolation("it answered a " + ours.type() + " connection with " + theirs.type());
        }
        if (unsent.hasRemaining()) {
            throw new ProtocolViolation("it answered before it had our HELLO");
        }
    }

    @Override
    public void onError(int errno) {
        int cause = errno == Errno.EPIPE ? Errno.ECONNRESET : errno;
        String hint = "";
        if (connected) {
            hint = cause == Errno.ECONNRESET
                    ? " before its HELLO; a node does that if it lacks that NID, or if our source port ("
                            + socket.localAddress().getPort() + ") is above 1023 and not trusted"
                    : " while awaiting its HELLO";
        } else if (cause == Errno.ECONNREFUSED) {
            hint = "; check that LNet is up there, and listens on port "
                    + socket.remoteAddress().getPort();
        }
        outcome.failed(cause, Errno.describe(cause) + hint);
    }

    void abandon() {
        socket.close();
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(SOCKET, socket);
        fields.fixed(VERSION, ours.version());
        fields.fixed(TYPE, ours.type());
        connected = fields.value("connected", connected);
        deadlineNs = fields.pausedTime("deadlineNs", deadlineNs);
        unsent.position(fields.value("sentBytes", unsent.position()));
        HandshakeIo.declare(fields, "received", received);
    }
}
