package io.lnet.lnd.o2ib.connect;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Peer;
import io.lnet.lnd.o2ib.connection.Transmit;
import io.lnet.lnd.o2ib.connection.Transmits;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.transfer.SendQueue;
import io.lnet.lnd.o2ib.wire.FrameType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A lane's peer records: which connection takes a message, when to dial, and what a failed attempt does. */
public final class Peers implements HandedOver {

    private static final int IMMEDIATE_RECONNECTS = 10;
    private static final long RECONNECT_INTERVAL_NS = TimeUnit.SECONDS.toNanos(1);
    private static final int NO_LISTENER_ATTEMPTS = 4;
    private static final long FIRST_BACKOFF_NS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int MAX_BACKOFF_DOUBLINGS = 5;

    /** Longer than any back-off, so that a storm of attempts keeps to one record. */
    private static final long IDLE_LIFETIME_NS = TimeUnit.SECONDS.toNanos(60);

    private final Map<Nid, Peer> byNid = new LinkedHashMap<>();
    private final LaneContext context;
    private final Transmits transmits;
    private final Closer closer;
    private final SendQueue sendQueue;
    private final Consumer<Peer> dialler;

    public Peers(LaneContext context, Transmits transmits, Closer closer, SendQueue sendQueue, Consumer<Peer> dialler) {
        this.context = context;
        this.transmits = transmits;
        this.closer = closer;
        this.sendQueue = sendQueue;
        this.dialler = dialler;
    }

    /** The record, or null if none can be made. The caller {@linkplain #review reviews} a new one. */
    @Nullable
    Peer findOrCreate(Nid nid) {
        Peer peer = byNid.get(nid);
        if (peer == null
                && !context.ni().hasReached(Counter.PEERS, limit())
                && context.ni().sharesNetWith(nid.value())) {
            peer = add(nid);
            context.count(Counter.PEERS, 1);
        }
        return peer;
    }

    public @Nullable Peer find(Nid nid) {
        return byNid.get(nid);
    }

    /** For a connection that is handed over. One that is closing can outlast its peer's record. */
    public Peer findOrStandIn(Nid nid) {
        Peer peer = byNid.get(nid);
        return peer != null ? peer : newPeer(nid);
    }

    private Peer add(Nid nid) {
        Peer peer = newPeer(nid);
        byNid.put(nid, peer);
        return peer;
    }

    private Peer newPeer(Nid nid) {
        return new Peer(nid, context.tunables().peerCredits(), context.loop(), transmits, this::onTimer);
    }

    private int limit() {
        return context.global().get(GlobalKey.MAX_PEER_NIDS);
    }

    public void send(Nid neighbour, Transmit transmit) {
        Peer peer = findOrCreate(neighbour);
        if (peer == null) {
            context.handshakeLog().warn("cannot add peer {}: it is on another net, or max_peer_nids exist", neighbour);
            transmits.fail(transmit, Errno.EHOSTUNREACH, HealthStatus.LOCAL_ERROR);
            return;
        }
        Connection connection = peer.chooseConnection();
        if (connection != null) {
            sendQueue.queue(connection, transmit);
        } else {
            transmit.deadlineNs = context.nowNs() + context.tunables().connectionWaitNs();
            peer.waiting.add(transmit);
            context.host().awaitsConnection(transmit.message());
            review(peer);
        }
    }

    /** The connection can send from now on. */
    public void connected(Connection connection) {
        Peer peer = connection.peer;
        peer.racesWon = 0;
        peer.reconnects = 0;
        peer.noListenerAttempts = 0;
        peer.dialAfterNs = 0;
        for (Transmit transmit = peer.waiting.first(); transmit != null; transmit = peer.waiting.first()) {
            sendQueue.queue(connection, transmit);
        }
        review(peer);
    }

    /** Hands back the messages for which nothing has been posted. */
    public void recall(Peer peer) {
        transmits.failAll(peer.waiting, Errno.EAGAIN, HealthStatus.NONE);
        for (Connection connection : peer.connections) {
            transmits.failAll(connection.unreserved, Errno.EAGAIN, HealthStatus.NONE);
            for (Transmit request : connection.credited) {
                if (!request.keyOpen) {
                    if (request.type != FrameType.IMMEDIATE) {
                        connection.credits.releaseAnswer();
                    }
                    transmits.fail(request, Errno.EAGAIN, HealthStatus.NONE);
                }
            }
        }
        review(peer);
    }

    /** Ends all its messages. A dial goes on, so that a node that is off is not dialled again and again. */
    public void abandon(Peer peer) {
        transmits.failAll(peer.waiting, Errno.ECANCELED, HealthStatus.NONE);
        for (Connection connection : List.copyOf(peer.connections)) {
            if (connection.canSend()) {
                closer.abandon(connection);
            }
        }
        review(peer);
    }

    public void disconnect(Peer peer, String cause) {
        for (Connection connection : List.copyOf(peer.connections)) {
            if (connection.canSend()) {
                closer.disconnect(connection, cause);
            }
        }
    }

    /** An established connection has closed. */
    public void disconnected(Peer peer, int errno) {
        if (errno != 0 && peer.connections.isEmpty()) {
            context.host().neighbourDown(peer.nid);
        }
        review(peer);
    }

    /** An attempt has failed for good. Like the two below, it counts only if it was the peer's last hope. */
    void attemptFailed(Peer peer, int errno, HealthStatus blame) {
        if (!peer.hasProspect(context.nowNs())) {
            transmits.failAll(peer.waiting, errno, blame);
            disconnected(peer, errno);
        }
    }

    /** An attempt was rejected in a way that another may mend. */
    void reconnect(Peer peer) {
        long nowNs = context.nowNs();
        if (!peer.hasProspect(nowNs)) {
            peer.reconnects++;
            peer.reconnecting = true;
            peer.dialAfterNs = peer.reconnects > IMMEDIATE_RECONNECTS ? nowNs + RECONNECT_INTERVAL_NS : nowNs;
            review(peer);
        }
    }

    /** An attempt found no listener. The record stays, and with it the back-off, also after its messages have failed. */
    void noListener(Peer peer) {
        long nowNs = context.nowNs();
        if (peer.hasProspect(nowNs)) {
            return;
        }
        int doublings = Math.min(peer.noListenerAttempts, MAX_BACKOFF_DOUBLINGS);
        peer.noListenerAttempts = doublings + 1;
        peer.dialAfterNs = nowNs + (FIRST_BACKOFF_NS << doublings);
        peer.reconnecting = true;
        if (peer.noListenerAttempts < NO_LISTENER_ATTEMPTS) {
            review(peer);
        } else {
            attemptFailed(peer, Errno.EHOSTUNREACH, blameFor(peer, Errno.EHOSTUNREACH, true));
        }
    }

    HealthStatus blameFor(Peer peer, int errno, boolean noListener) {
        return context.tunables().blame().ofFailedAttempt(errno, noListener, localNiWorks(peer));
    }

    private boolean localNiWorks(Peer peer) {
        return context.ni()
                .worksWithOtherThan(
                        peer.nid, context.nowNs() - context.tunables().timeoutNs());
    }

    /** Sets the timer for whatever the peer needs next. A first attempt starts at once. */
    void review(Peer peer) {
        long nowNs = context.nowNs();
        Transmit oldest = peer.waiting.first();
        peer.reconnecting &= oldest != null;
        if (oldest == null && peer.connections.isEmpty()) {
            // Idle records must not use up the room of those that are needed.
            peer.forgetAtNs = context.ni().hasReached(Counter.PEERS, limit() / 2) ? nowNs : nowNs + IDLE_LIFETIME_NS;
            peer.timer.scheduleAt(peer.forgetAtNs);
            return;
        }
        peer.forgetAtNs = Long.MAX_VALUE;
        if (oldest == null) {
            peer.timer.cancel();
        } else if (peer.hasProspect(nowNs)) {
            peer.timer.scheduleAt(oldest.deadlineNs);
        } else if (peer.dialAfterNs <= nowNs && !peer.reconnecting) {
            dial(peer, oldest);
        } else {
            peer.timer.scheduleAt(Math.min(oldest.deadlineNs, peer.dialAfterNs));
        }
    }

    private void dial(Peer peer, Transmit oldest) {
        peer.reconnecting = false;
        peer.timer.scheduleAt(oldest.deadlineNs);
        dialler.accept(peer);
    }

    private void onTimer(Peer peer) {
        long nowNs = context.nowNs();
        if (peer.forgetAtNs <= nowNs && peer.connections.isEmpty()) {
            byNid.remove(peer.nid);
            context.count(Counter.PEERS, -1);
            return;
        }
        Transmit oldest = peer.waiting.first();
        while (oldest != null && oldest.deadlineNs <= nowNs) {
            context.count(Counter.TIMEOUTS, 1);
            context.handshakeLog().warn("a message to {} timed out waiting for a connection", peer.nid);
            transmits.fail(oldest, Errno.ETIMEDOUT, context.tunables().blame().ofExpiredWait(localNiWorks(peer)));
            oldest = peer.waiting.first();
        }
        if (oldest != null && peer.dialAfterNs <= nowNs && !peer.hasProspect(nowNs)) {
            dial(peer, oldest);
        } else {
            review(peer);
        }
    }

    public void close() {
        for (Peer peer : byNid.values()) {
            if (peer.reconnecting) {
                transmits.failAll(peer.waiting, Errno.ECONNABORTED, HealthStatus.LOCAL_ABORTED);
            } else {
                transmits.failAll(peer.waiting, Errno.EIO, HealthStatus.LOCAL_ERROR);
            }
            for (Connection connection : List.copyOf(peer.connections)) {
                if (connection.isEstablished()) {
                    closer.close(connection, 0);
                } else {
                    closer.release(connection);
                }
            }
            peer.timer.cancel();
        }
        context.count(Counter.PEERS, -byNid.size());
        byNid.clear();
    }

    /** Sets what the next connections propose. */
    public void proposeDepth(int queueDepth) {
        byNid.values().forEach(peer -> peer.queueDepth = queueDepth);
    }

    public void stopTimers() {
        byNid.values().forEach(peer -> peer.timer.cancel());
    }

    /** A timer that fires early only sets itself again. */
    public void startTimers() {
        for (Peer peer : byNid.values()) {
            if (peer.forgetAtNs != Long.MAX_VALUE) {
                peer.timer.scheduleAt(peer.forgetAtNs);
            } else if (!peer.waiting.isEmpty() || peer.connections.isEmpty()) {
                peer.timer.scheduleAt(context.nowNs());
            }
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.parts("peers", byNid.values(), saved -> add(saved.get(Peer.NID)));
    }
}
