package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverFormat;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.support.Counters;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.tcp.peer.Peer;
import io.lnet.lnd.tcp.peer.Peers;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.state.Tunables;
import io.lnet.lnd.tcp.transfer.Workspace;
import io.lnet.lnd.tcp.wire.Hello;

/** An NI on one loop. It passes each of the router's calls to the peer that it is about. */
final class TcpLane implements Lane, HandedOver {
    /** Of the driver, the NIs and the lanes alike. */
    static final HandoverFormat FORMAT = new HandoverFormat(1, 1);

    private final LaneContext context;
    private final Workspace workspace;
    private final Peers peers;
    private boolean closed;
    private boolean suspended;

    TcpLane(LaneContext context, Workspace workspace) {
        this.context = context;
        this.workspace = workspace;
        this.peers = new Peers(context, workspace);
    }

    EventLoop loop() {
        return context.loop();
    }

    Counters<Counter> counters() {
        return context.counters();
    }

    boolean isLive() {
        return !closed && !suspended;
    }

    void retune(Tunables changed) {
        context.retune(changed);
        peers.retune();
    }

    void accept(StreamSocket socket, Hello hello, boolean niIsFull) {
        if (closed) {
            socket.close();
        } else {
            peers.accept(socket, hello, niIsFull);
        }
    }

    @Override
    public void send(Message message) {
        peers.findOrCreate(message.neighbour()).send(message);
    }

    @Override
    public void offer(Burst burst) {
        Peer peer = peers.find(burst.nextHop());
        if (peer != null) {
            peer.offer(burst);
        }
    }

    @Override
    public boolean takesPipes() {
        return context.tunables().splice();
    }

    @Override
    public void resume(Message message) {
        Peer peer = peers.find(message.neighbour());
        if (peer == null || !peer.connections().resume(message.token())) {
            context.host().received(message, Errno.ECONNABORTED, HealthStatus.REMOTE_ERROR);
        }
    }

    @Override
    public long sendProgress(Nid neighbour) {
        Peer peer = peers.find(neighbour);
        return peer == null ? 0 : peer.connections().bytesTaken();
    }

    @Override
    public long receiveProgress(Nid neighbour) {
        Peer peer = peers.find(neighbour);
        return peer == null ? 0 : peer.connections().payloadBytesRead();
    }

    @Override
    public void addPathSignals(Nid neighbour, PathSignals signals) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {
            peer.addPathSignals(signals);
        }
    }

    @Override
    public void recall(Nid neighbour) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {

            peer.recall();
        }
    }

    @Override
    public void disconnect(Nid neighbour, String cause) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {
            peer.connections().closeWithoutBlame(Errno.ENETRESET, Errno.ECONNABORTED, cause);
        }
    }

    @Override
    public void abandon(Nid neighbour) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {
            peer.abandon();
        }
    }

    @Override
    public void close(Runnable whenClosed) {
        closed = true;
        peers.shutDown();
        workspace.free();
        whenClosed.run();
    }

    @Override
    public Handover suspend() {
        suspended = true;
        peers.detach();
        return FORMAT.write(context.nowNs(), this);
    }

    @Override
    public void commit() {
        peers.attach();
    }

    @Override
    public void declare(HandoverFields fields) {
        workspace.declare(fields);
        fields.part("counters", context.counters());
        peers.declare(fields);
    }
}
