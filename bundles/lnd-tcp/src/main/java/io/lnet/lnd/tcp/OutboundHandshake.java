package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import java.nio.ByteBuffer;

/** One dialled socket, until the peer's HELLO has been read. */
final class OutboundHandshake implements SocketHandler {
    private final TcpLane lane;
    private final Dialler dialler;
    final StreamSocket socket;
    final Hello ours;
    final ByteBuffer unsent = ByteBuffer.allocate(ConnectionRequest.LARGE_BYTES + Hello.V4_BYTES);
    final ByteBuffer received = ByteBuffer.allocate(Hello.MAX_BYTES);
    boolean connected;
    long deadlineNs;

    OutboundHandshake(TcpLane lane, Dialler dialler, StreamSocket socket, Hello ours) {
        this.lane = lane;
        this.dialler = dialler;
        this.socket = socket;
        this.ours = ours;
        unsent.put(new ConnectionRequest(ours.destination()).encode())
                .put(ours.encode())
                .flip();
    }

    void start() {
        deadlineNs = lane.loop.nowNs() + lane.timeoutNs();
        socket.attach(lane.loop, this);
        socket.wantWrite(true);
    }

    @Override
    public void onWritable() {
        if (!connected) {
            connected = true;
            deadlineNs = lane.loop.nowNs() + lane.timeoutNs();
        }
        int errno = lane.handshakeIo.write(socket, unsent);
        if (errno != 0) {
            onError(errno);
        } else if (!unsent.hasRemaining()) {
            socket.wantWrite(false);
        }
    }

    @Override
    public void onReadable() {
        try {
            Hello theirs = lane.handshakeIo.readHello(socket, received);
            if (theirs != null) {
                check(theirs);
                socket.detach();
                dialler.answered(socket, ours, theirs);
            }
        } catch (ProtocolViolation | UnknownVersion e) {
            lane.count(Counter.PROTOCOL_ERRORS);
            dialler.failed(Errno.EPROTO, e.getMessage());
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
            hint = "; check that LNet is up there, with accept_port "
                    + lane.router.global().get(GlobalKey.ACCEPT_PORT);
        }
        dialler.failed(cause, Errno.describe(cause) + hint);
    }

    void abandon() {
        socket.close();
    }
}
