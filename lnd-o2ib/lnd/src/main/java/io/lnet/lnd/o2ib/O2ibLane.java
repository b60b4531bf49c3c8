package io.lnet.lnd.o2ib;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.PathSignals;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverFormat;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.Lane;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.connect.Adapter;
import io.lnet.lnd.o2ib.connect.CmEvents;
import io.lnet.lnd.o2ib.connect.Handshakes;
import io.lnet.lnd.o2ib.connect.Peers;
import io.lnet.lnd.o2ib.connect.Timeouts;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Connections;
import io.lnet.lnd.o2ib.connection.Peer;
import io.lnet.lnd.o2ib.connection.QueuePairs;
import io.lnet.lnd.o2ib.connection.Transmits;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.Tunables;
import io.lnet.lnd.o2ib.transfer.Completions;
import io.lnet.lnd.o2ib.transfer.PathReport;
import io.lnet.lnd.o2ib.transfer.Progress;
import io.lnet.lnd.o2ib.transfer.Receiver;
import io.lnet.lnd.o2ib.transfer.SendQueue;
import io.lnet.lnd.o2ib.transfer.Sender;
import io.lnet.lnd.o2ib.transfer.Transfers;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.LoopHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An NI on one loop. It puts the parts together, and passes the router's calls to them. Only that loop may call. */
final class O2ibLane implements Lane, HandedOver {
    /** Of the driver, the NIs and the lanes alike. */
    static final HandoverFormat FORMAT = new HandoverFormat(1, 1);

    static final HandoverKey<LoopHandles> HANDLES = new HandoverKey<>("handles", LoopHandles.class);

    private final LaneContext context;
    private final EventChannel channel;
    private final CompletionQueue completionQueue;
    private final Transmits transmits;
    private final Connections connections;
    private final QueuePairs queuePairs;
    private final SendQueue sendQueue;
    private final Progress progress;
    private final PathReport pathReport;
    private final Sender sender;
    private final Peers peers;
    private final Receiver receiver;
    private final Handshakes handshakes;
    private final Timeouts timeouts;
    private final Completions completions;
    private final CmEvents cmEvents;
    private boolean closing;
    private boolean suspended;
    private @Nullable Runnable whenClosed;

    /** Each part is given those that were made before it. The four that call upwards do so through this lane. */
    O2ibLane(
            LaneContext context,
            Adapter adapter,
            int speedMbps,
            EventChannel channel,
            CompletionQueue completionQueue) {
        this.context = context;
        this.channel = channel;
        this.completionQueue = completionQueue;
        Platform platform = context.tunables().host().platform();
        transmits = new Transmits(context, platform.memory());
        connections = new Connections(context, transmits, this::onTimer);
        queuePairs = new QueuePairs(context, platform.memory(), completionQueue);
        Closer closer =
                new Closer(context, connections, queuePairs, transmits, this::disconnected, this::finishClosing);
        sendQueue = new SendQueue(context, this::serve);
        progress = new Progress(
                transmits.all(),
                context.loop(),
                speedMbps,
                platform.loopsServing(context.ni().nid().net()));
        pathReport = new PathReport(context.loop(), progress, context.adapter().portLoss());
        Transfers transfers = new Transfers(context, transmits, closer, sendQueue, progress);
        sender = new Sender(context, transmits, closer, sendQueue, transfers, pathReport);
        peers = new Peers(context, transmits, closer, sendQueue, this::dial);
        receiver = new Receiver(context, connections, queuePairs, closer, sendQueue, transfers, peers::connected);
        handshakes = new Handshakes(context, channel, connections, queuePairs, closer, sendQueue, receiver, peers);
        timeouts = new Timeouts(context, closer, sendQueue, peers, handshakes);
        completions = new Completions(
                context, completionQueue, connections, transmits, closer, sender, receiver, transfers, adapter::lose);
        cmEvents = new CmEvents(
                context, connections, closer, handshakes, completions::pollWhatCameFirst, adapter::removed);
    }

    private void onTimer(Connection connection) {
        timeouts.onTimer(connection);
    }

    private void disconnected(Peer peer, int errno) {
        peers.disconnected(peer, errno);
    }

    private void serve(Connection connection) {
        sender.serve(connection);
    }

    private void dial(Peer peer) {
        handshakes.dial(peer);
    }

    EventLoop loop() {
        return context.loop();
    }

    EventChannel channel() {
        return channel;
    }

    boolean isLive() {
        return !closing && !suspended;
    }

    void attach() {
        channel.handler(cmEvents);
        completionQueue.onReady(completions::poll);
    }

    /** A connection keeps its agreed depth, and the limits that follow from it are worked out again. */
    void retune(Tunables changed) {
        if (changed.peerCredits() != context.tunables().peerCredits()) {
            peers.proposeDepth(changed.peerCredits());
        }
        context.retune(changed);
        for (Connection connection : connections.all()) {
            if (connection.isEstablished()) {
                connection.tune(changed);
                connection.checkBy(context.nowNs());
                sendQueue.wake(connection);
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
        Peer peer = peers.find(neighbour);
        return peer == null ? 0 : progress.ofSends(peer);
    }

    @Override
    public long receiveProgress(Nid neighbour) {
        Peer peer = peers.find(neighbour);
        return peer == null ? 0 : progress.ofArrivals(peer);
    }

    @Override
    public void addPathSignals(Nid neighbour, PathSignals signals) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {
            pathReport.addPathSignals(peer, signals, context.tunables().connectionWaitNs());
        }
    }

    @Override
    public void recall(Nid neighbour) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {
            peers.recall(peer);
        }
    }

    @Override
    public void disconnect(Nid neighbour, String cause) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {
            peers.disconnect(peer, cause);
        }
    }

    @Override
    public void abandon(Nid neighbour) {
        Peer peer = peers.find(neighbour);
        if (peer != null) {
            peers.abandon(peer);
        }
    }

    @Override
    public void close(Runnable task) {
        closing = true;
        handshakes.refuseAll();
        // A suspension that failed may have detached it.
        attach();
        peers.close();
        whenClosed = task;
        finishClosing();
    }

    /** Does nothing until the lane is closing and its last connection has gone. */
    private void finishClosing() {
        Runnable task = whenClosed;
        if (task != null && connections.isEmpty()) {
            whenClosed = null;
            context.loop()
                    .execute(() -> new LoopHandles(channel, completionQueue, List.of()).abandon(() -> {
                        transmits.close();
                        queuePairs.freeSpare();
                        task.run();
                    }));
        }
    }

    @Override
    public Handover suspend() {
        suspended = true;
        channel.handler(null);
        completionQueue.onReady(null);
        sendQueue.stop();
        peers.stopTimers();
        connections.all().forEach(Connection::stopTimer);
        return FORMAT.write(context.nowNs(), this);
    }

    @Override
    public void commit() {
        attach();
        peers.startTimers();
        for (Connection connection : connections.all()) {
            connection.checkBy(context.nowNs());
            if (connection.isEstablished()) {
                sendQueue.wake(connection);
            }
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        List<CmId> ids =
                connections.all().stream().map(connection -> connection.id).toList();
        LoopHandles handles =
                fields.value(HANDLES.name(), HANDLES.type(), new LoopHandles(channel, completionQueue, ids));
        context.declare(fields);
        transmits.declare(fields);
        queuePairs.declare(fields);
        peers.declare(fields);
        connections.declare(fields, handles.ids(), peers::findOrStandIn);
        if (fields.isReading()) {
            transmits.collectIdle();
        }
    }
}
