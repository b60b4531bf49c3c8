package io.lnet.lnd.example;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;

/** A socket that carries frames in one direction. It closes if a transfer on it stands still for too long. */
abstract class Connection implements SocketHandler, HandedOver {
    private static final HandoverKey<Nid> PEER = new HandoverKey<>("peer", Nid.class);
    private static final HandoverKey<StreamSocket> SOCKET = new HandoverKey<>("socket", StreamSocket.class);
    private static final HandoverKey<Slab> SCRATCH = new HandoverKey<>("scratch", Slab.class);
    static final int SCRATCH_BYTES = 4096;

    final LaneHost host;
    final Identity identity;
    final IoVector vector = new IoVector(2);
    private final Memory memory;
    private final long timeoutNs;
    private final Runnable onClosed;
    private final DeadlineTimer timer;
    private long movedNs;

    /** What a connection has for life. The scratch memory takes headers, and payloads that nobody wants. */
    record Identity(Nid peer, StreamSocket socket, Slab scratch) {
        static Identity open(Nid peer, StreamSocket socket, Memory memory) {
            return new Identity(peer, socket, memory.allocate(SCRATCH_BYTES));
        }

        Identity(HandoverFields saved) {
            this(saved.get(PEER), saved.get(SOCKET), saved.get(SCRATCH));
        }
    }

    Connection(LaneHost host, Memory memory, Identity identity, long timeoutNs, Runnable onClosed) {
        this.host = host;
        this.memory = memory;
        this.identity = identity;
        this.timeoutNs = timeoutNs;
        this.onClosed = onClosed;
        this.timer = new DeadlineTimer(host.loop(), this::checkDeadline);
    }

    /** Whether the peer has something to do. */
    abstract boolean isBusy();

    abstract void endMessages(int errno, HealthStatus status);

    void attach() {
        identity.socket.attach(host.loop(), this);
        timer.wakeBy(movedNs + timeoutNs);
    }

    final void detach() {
        identity.socket.detach();
        timer.cancel();
    }

    /** Starts the timeout anew. */
    final void moved() {
        movedNs = host.loop().nowNs();
        timer.wakeBy(movedNs + timeoutNs);
    }

    private void checkDeadline() {
        if (isBusy() && timer.isDue(movedNs + timeoutNs)) {
            onError(Errno.ETIMEDOUT);
        }
    }

    @Override
    public void onError(int errno) {
        close(errno, HealthStatus.REMOTE_ERROR);
    }

    final void close(int errno, HealthStatus status) {
        timer.cancel();
        identity.socket.close();
        memory.free(identity.scratch);
        onClosed.run();
        endMessages(errno, status);
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.markConnection();
        fields.fixed(PEER, identity.peer);
        fields.fixed(SOCKET, identity.socket);
        fields.fixed(SCRATCH, identity.scratch);
        movedNs = fields.pausedTime("movedNs", movedNs);
    }
}
