package io.lnet.lnd.o2ib;

import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.PathSignals;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.EventHandler;
import io.lnet.verbs.LoopHandles;
import io.lnet.verbs.Teardown;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An NI on one loop. It hands each event and completion to the part that deals with it. Only that loop may call. */
final class O2ibLane implements Lane, EventHandler {
    private static final Logger LOG = LoggerFactory.getLogger(O2ibLane.class);
    private static final int POLL_BATCH = 64;
    private static final int BATCHES_BEFORE_DISCONNECT = 64;

    final O2ibNi ni;
    final EventLoop loop;
    final LaneHost host;
    final Memory memory;
    final EventChannel channel;
    final CompletionQueue completions;
    final Counters counters = new Counters();
    final LastHeard heard = new LastHeard();
    final WorkIds ids = new WorkIds();

    /** Two logs, so that a storm of failed handshakes does not hide what happens to traffic. */
    final LimitedLog handshakeLog;

    final LimitedLog log;
    final Transmits transmits;
    final Peers peers;
    final Connections connections;
    final Handshakes handshakes;
    final Sender sender;
    final Receiver receiver;
    final Transfers transfers;
    final Progress progress;
    final PathReport pathReport;

    Tunables tunables;

    private final IbvWC[] batch = new IbvWC[POLL_BATCH];
    private boolean closing;
    private boolean suspended;
    private @Nullable Runnable whenClosed;

    O2ibLane(O2ibNi ni, EventLoop loop, Memory memory, EventChannel channel, CompletionQueue completions) {
        this.ni = ni;
        this.loop = loop;
        this.memory = memory;
        this.channel = channel;
        this.completions = completions;
        tunables = ni.tunables;
        host = ni.local.laneHost(loop.index());
        handshakeLog = new LimitedLog(LOG, loop, ni.nid);
        log = new LimitedLog(LOG, loop, ni.nid);
        for (int i = 0; i < POLL_BATCH; i++) {
            batch[i] = new IbvWC();
        }
        transmits = new Transmits(this);
        peers = new Peers(this);
        connections = new Connections(this);
        handshakes = new Handshakes(this);
        sender = new Sender(this);
        receiver = new Receiver(this);
        transfers = new Transfers(this);
        progress = new Progress(
                transmits.all,
                loop,
                ni.local.device().speedMbps(),
                ni.tunables.host().platform().loopsServing(ni.nid.net()));
        pathReport = new PathReport(loop, progress, ni.adapter.portLoss);
    }

    /** Called on the control loop. */
    static O2ibLane open(O2ibNi ni, EventLoop loop, Memory memory) throws IOException {
        EventChannel channel = ni.adapter.device.createEventChannel(loop);
        try {
            O2ibLane lane = new O2ibLane(ni, loop, memory, channel, ni.adapter.device.createCQ(loop));
            lane.attach();
            return lane;
        } catch (IOException e) {
            loop.execute(() -> Teardown.attempt("destroy an event channel", channel::destroyEventChannel));
            throw e;
        }
    }

    private void attach() {
        channel.handler(this);
        completions.onReady(this::poll);
    }

    @Override
    public Handover suspend() {
        suspended = true;
        channel.handler(null);
        completions.onReady(null);
        sender.woken.clear();
        return LaneFormat.suspend(this);
    }

    @Override
    public void commit() {
        attach();
        LaneFormat.commit(this);
    }

    /** A connection keeps its agreed depth, and the limits that follow from it are worked out again. */
    void retune(Tunables changed) {
        if (changed.peerCredits() != tunables.peerCredits()) {
            peers.byNid.values().forEach(peer -> peer.queueDepth = changed.peerCredits());
        }
        tunables = changed;
        for (Connection connection : connections.all()) {
            if (connection.isEstablished()) {
                connection.highWater = changed.highWaterAt(connection.limits.queueDepth());
                connection.maxSends = changed.concurrentSendsAt(connection.limits.queueDepth());
                connection.checkBy(loop.nowNs());
                sender.wake(connection);
            }
        }
    }

    @Override
    public void send(Message message) {
        FrameType type = FrameType.IMMEDIATE;
        if (message.length() > Frame.MAX_IMMEDIATE_PAYLOAD) {
            type = message.isDirectGet() ? FrameType.GET_REQ : FrameType.PUT_REQ;
        }
        peers.send(message.neighbour(), transmits.take(type, message));
    }

    @Override
    public void resume(Message message) {
        receiver.resume(message);
    }

    @Override
    public long sendProgress(Nid neighbour) {
        Peer peer = peers.byNid.get(neighbour);
        return peer == null ? 0 : progress.ofSends(peer);
    }

    @Override
    public long receiveProgress(Nid neighbour) {
        Peer peer = peers.byNid.get(neighbour);
        return peer == null ? 0 : progress.ofArrivals(peer);
    }

    @Override
    public void addPathSignals(Nid neighbour, PathSignals signals) {
        Peer peer = peers.byNid.get(neighbour);
        if (peer != null) {
            pathReport.addPathSignals(peer, signals, tunables.connectionWaitNs());
        }
    }

    @Override
    public void recall(Nid neighbour) {
        Peer peer = peers.byNid.get(neighbour);
        if (peer != null) {
            peers.recall(peer);
        }
    }

    @Override
    public void disconnect(Nid neighbour, String cause) {
        Peer peer = peers.byNid.get(neighbour);
        if (peer != null) {
            peers.disconnect(peer, cause);
        }
    }

    @Override
    public void abandon(Nid neighbour) {
        Peer peer = peers.byNid.get(neighbour);
        if (peer != null) {
            peers.abandon(peer);
        }
    }

    @Override
    public void close(Runnable task) {
        closing = true;
        // A suspension that failed may have detached it.
        attach();
        peers.close();
        whenClosed = task;
        finishClosing();
    }

    boolean isLive() {
        return !closing && !suspended;
    }

    boolean isClosing() {
        return closing;
    }

    /** Does nothing until the lane is closing and its last connection has gone. */
    void finishClosing() {
        Runnable task = whenClosed;
        if (task != null && connections.isEmpty()) {
            whenClosed = null;
            loop.execute(() -> new LoopHandles(channel, completions, List.of()).abandon(() -> {
                transmits.close();
                connections.freeSpare();
                task.run();
            }));
        }
    }

    @Override
    public void onCmEvent(CmEvent event) {
        if (event.type() == EventType.RDMA_CM_EVENT_CONNECT_REQUEST
                && event.id().context() == 0) {
            handshakes.answer(event);
            return;
        }
        Connection connection = connections.of(event.id());
        if (connection == null) {
            ignore(event, ConnectionState.DISCONNECTED, "a released connection");
            return;
        }
        if (event.type() == EventType.RDMA_CM_EVENT_DISCONNECTED && connection.isEstablished()) {
            pollWhatCameFirst();
        }
        switch (CmTable.action(event.type(), connection.state)) {
            case ROUTE -> handshakes.resolveRoute(connection);
            case CONNECT -> handshakes.connect(connection);
            case CONNACK -> handshakes.checkConnAck(connection, event.privateData());
            case OPEN -> handshakes.establish(connection);
            case REFUSED -> handshakes.refused(connection, event);
            case NO_HOST -> handshakes.fail(connection, Errno.EHOSTUNREACH, event);
            case NET_DOWN -> handshakes.fail(connection, Errno.ENETDOWN, event);
            case NOT_CONN -> handshakes.fail(connection, Errno.ENOTCONN, event);
            case RESET -> handshakes.fail(connection, Errno.ECONNRESET, event);
            case CLOSE -> connections.close(connection, 0);
            case REMOVE -> ni.adapter.removed();
            case SCREEN, FOLLOW, LOG, QUIET -> ignore(event, connection.state, connection.peer.nid);
        }
    }

    private void ignore(CmEvent event, ConnectionState state, Object subject) {
        counters.countIgnored(event.type());
        if (CmTable.action(event.type(), state) != CmTable.Action.QUIET) {
            handshakeLog.warn("ignored {} for {} in state {}", event, subject, state);
        }
    }

    @Override
    public void onQueuePairEvent(CmId id, AsyncEvent event) {
        counters.count(event);
        Connection connection = connections.of(id);
        if (connection == null) {
            log.warn("ignored {} for a released connection", event);
        } else if (event == AsyncEvent.COMM_EST) {
            handshakes.notifyEstablished(connection);
        } else {
            log.warn("asynchronous event {} for {} in state {}", event, connection.peer.nid, connection.state);
        }
    }

    @Override
    public void onQueuePairRefused(CmId id, int errno) {
        Connection connection = connections.of(id);
        if (connection != null) {
            handshakes.retryWithLowerDepth(connection, errno);
        }
    }

    /** A peer's last messages may still be in the completion queue when its disconnect is heard. */
    private void pollWhatCameFirst() {
        int batches = 0;
        while (batches < BATCHES_BEFORE_DISCONNECT && poll() == POLL_BATCH) {
            batches++;
        }
    }

    private int poll() {
        int count = completions.poll(batch);
        if (count < 0) {
            completions.onReady(null);
            ni.adapter.lose(
                    "a completion queue failed (" + Errno.describe(-count) + "); the NI starts again by itself");
        }
        for (int i = 0; i < count; i++) {
            IbvWC completion = batch[i];
            Connection connection = connectionOf(completion.getWr_id());
            try {
                if (!dispatch(completion.getWr_id(), completion.getStatus(), completion.getByte_len())) {
                    ignore(completion);
                }
            } catch (RuntimeException | Error bug) {
                survive(bug, connection);
            }
        }
        return count;
    }

    /** A bug costs the connection that met it, and the rest of the batch goes on. */
    void survive(Throwable bug, @Nullable Connection connection) {
        host.survived(bug);
        try {
            if (connection != null) {
                connections.abort(connection, Errno.EIO, "the LND threw " + bug);
            }
        } catch (RuntimeException | Error another) {
            host.survived(another);
        }
    }

    private @Nullable Connection connectionOf(long id) {
        return switch (WorkIds.kind(id)) {
            case WorkIds.RECEIVE -> connections.at(ReceiveBuffers.connectionSlot(id));
            case WorkIds.DRAIN -> null;
            default -> {
                Transmit transmit = transmits.at(id);
                yield transmit == null ? null : transmit.connection;
            }
        };
    }

    private boolean dispatch(long id, int status, int bytes) {
        return switch (WorkIds.kind(id)) {
            case WorkIds.RECEIVE -> receiver.completed(id, status, bytes);
            case WorkIds.SEND -> sender.sendCompleted(id, status, bytes);
            case WorkIds.WRITE -> sender.writeCompleted(id, status);
            case WorkIds.OPEN_KEY -> transfers.keyOpened(id, status, bytes);
            case WorkIds.REVOKE -> transfers.keyRevoked(id, status, bytes);
            case WorkIds.DRAIN -> connections.drained(id);
            default -> false;
        };
    }

    private void ignore(IbvWC completion) {
        long id = completion.getWr_id();
        boolean ofTransmit = WorkIds.kind(id) != WorkIds.RECEIVE && WorkIds.kind(id) != WorkIds.DRAIN;
        Transmit transmit = ofTransmit ? transmits.at(id) : null;
        counters.add(Counter.UNMATCHED_COMPLETIONS, 1);
        log.warn(
                "ignored a completion with status {} that matches no outstanding post: id 0x{}, {}",
                completion.getStatus(),
                Long.toHexString(id),
                transmit == null ? "no transmit" : transmit);
    }
}
