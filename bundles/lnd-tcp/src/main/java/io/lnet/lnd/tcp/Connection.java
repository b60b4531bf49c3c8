package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.ProtocolViolation;

/** An established connection. Its peer, and so its link NID, is fixed by the handshake. */
final class Connection implements SocketHandler {
    /** The token of its arrivals. A lane never uses one twice. */
    final long id;

    final Peer peer;
    final StreamSocket socket;
    /** This end's view. */
    final ConnectionType type;

    final int version;
    final Sender sender;
    final Receiver receiver;

    private final TcpLane lane;

    Connection(
            TcpLane lane,
            Peer peer,
            StreamSocket socket,
            long id,
            ConnectionType type,
            int version,
            boolean bigEndian) {
        this.lane = lane;
        this.id = id;
        this.peer = peer;
        this.socket = socket;
        this.type = type;
        this.version = version;
        this.sender = new Sender(lane, this);
        this.receiver = new Receiver(lane, this, bigEndian);
    }

    void open() {
        lane.count(Counter.CONNECTIONS);
        socket.attach(lane.loop, this);
        lane.tunables.applyTo(socket);
    }

    @Override
    public void onReadable() {
        try {
            int result = receiver.read();
            if (result == StreamSocket.END_OF_STREAM) {
                String cause = receiver.isInsideFrame() ? "it hung up inside a frame" : null;
                peer.close(Errno.ECONNRESET, HealthStatus.LOCAL_ERROR, cause);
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
        lane.count(Counter.PROTOCOL_ERRORS);
        peer.close(Errno.EPROTO, HealthStatus.LOCAL_ERROR, violation.getMessage());
    }

    @Override
    public void onWritable() {
        sender.flush();
    }

    @Override
    public void onError(int errno) {
        HealthStatus status = errno == Errno.ETIMEDOUT ? HealthStatus.REMOTE_TIMEOUT : HealthStatus.LOCAL_ERROR;
        peer.close(errno, status, Errno.describe(errno));
    }

    /** After a bug, nobody can tell how much of a frame has been written. */
    void flushOrFail() {
        try {
            sender.flush();
        } catch (RuntimeException | Error bug) {
            lane.host.survived(bug);
            onError(Errno.EIO);
        }
    }

    void close() {
        lane.count(Counter.CONNECTIONS, -1);
        socket.close();
        receiver.giveBufferBack();
        sender.stop();
    }

    void endMessages(int errno, HealthStatus sendStatus, HealthStatus receiveStatus) {
        receiver.failPayload(errno, receiveStatus);
        lane.failAll(sender.queue, errno, sendStatus);
    }
}
