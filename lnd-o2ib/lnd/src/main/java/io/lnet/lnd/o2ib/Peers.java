package io.lnet.lnd.o2ib;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.FrameType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A lane's peer records: which connection takes a message, when to dial, and what a failed attempt does. */
final class Peers {

    private static final int IMMEDIATE_RECONNECTS = 10;
    private static final long RECONNECT_INTERVAL_NS = TimeUnit.SECONDS.toNanos(1);
    private static final int NO_LISTENER_ATTEMPTS = 4;
    private static final long FIRST_BACKOFF_NS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int MAX_BACKOFF_DOUBLINGS = 5;

    /** Longer than any back-off, so that a storm of attempts keeps to one record. */
    private static final long IDLE_LIFETIME_NS = TimeUnit.SECONDS.toNanos(60);

    private final O2ibLane lane;
    final Map<Nid, Peer> byNid = new LinkedHashMap<>();

    Peers(O2ibLane lane) {
        this.lane = lane;
    }

    /** The record, or null if none can be made. The caller {@linkplain #review reviews} a new one. */
    @Nullable
    Peer findOrCreate(Nid nid) {
        Peer peer = byNid.get(nid);
        if (peer == null && !lane.ni.hasReached(Counter.PEERS, limit()) && lane.ni.sharesNetWith(nid.value())) {
            peer = new Peer(nid, lane.tunables.peerCredits(), lane);
            byNid.put(nid, peer);
            lane.counters.add(Counter.PEERS, 1);
        }
        return peer;
    }

    private int limit() {
        return lane.tunables.host().global().get(GlobalKey.MAX_PEER_NIDS);
    }

    void send(Nid neighbour, Transmit transmit) {
        Peer peer = findOrCreate(neighbour);
        if (peer == null) {
            lane.handshakeLog.warn("cannot add peer {}: it is on another net, or max_peer_nids exist", neighbour);
            lane.transmits.fail(transmit, Errno.EHOSTUNREACH, HealthStatus.LOCAL_ERROR);
            return;
        }
        Connection connection = peer.chooseConnection();
        if (connection != null) {
            lane.sender.queue(connection, transmit);
        } else {
            transmit.deadlineNs = lane.loop.nowNs() + lane.tunables.connectionWaitNs();
            peer.waiting.add(transmit);
            lane.host.awaitsConnection(transmit.message());
            review(peer);
        }
    }

    /** The connection can send from now on. */
    void connected(Connection connection) {
        Peer peer = connection.peer;
        peer.racesWon = 0;
        peer.reconnects = 0;
        peer.noListenerAttempts = 0;
        peer.dialAfterNs = 0;
        for (Transmit transmit = peer.waiting.first(); transmit != null; transmit = peer.waiting.first()) {
            lane.sender.queue(connection, transmit);
        }
        review(peer);
    }

    /** Hands back the messages for which nothing has been posted. */
    void recall(Peer peer) {
        lane.transmits.failAll(peer.waiting, Errno.EAGAIN, HealthStatus.NONE);
        for (Connection connection : peer.connections) {
            lane.transmits.failAll(connection.unreserved, Errno.EAGAIN, HealthStatus.NONE);
            for (Transmit request : connection.credited.toList()) {
                if (!request.keyOpen) {
                    connection.reserved += request.type == FrameType.IMMEDIATE ? 0 : 1;
                    lane.transmits.fail(request, Errno.EAGAIN, HealthStatus.NONE);
                }
            }
        }
        review(peer);
    }

    /** Ends all its messages. A dial goes on, so that a node that is off is not dialled again and again. */
    void abandon(Peer peer) {
        lane.transmits.failAll(peer.waiting, Errno.ECANCELED, HealthStatus.NONE);
        for (Connection connection : List.copyOf(peer.connections)) {
            if (connection.canSend()) {
                lane.connections.abandon(connection);
            }
        }
        review(peer);
    }

    void disconnect(Peer peer, String cause) {
        for (Connection connection : List.copyOf(peer.connections)) {
            if (connection.canSend()) {
                lane.connections.disconnect(connection, cause);
            }
        }
    }

    /** An established connection has closed. */
    void disconnected(Peer peer, int errno) {
        if (errno != 0 && peer.connections.isEmpty()) {
            lane.host.neighbourDown(peer.nid);
        }
        review(peer);
    }

    /** An attempt has failed for good. Like the two below, it counts only if it was the peer's last hope. */
    void attemptFailed(Peer peer, int errno, HealthStatus blame) {
        if (!peer.hasProspect(lane.loop.nowNs())) {
            lane.transmits.failAll(peer.waiting, errno, blame);
            disconnected(peer, errno);
        }
    }

    /** An attempt was rejected in a way that another may mend. */
    void reconnect(Peer peer) {
        long nowNs = lane.loop.nowNs();
        if (!peer.hasProspect(nowNs)) {
            peer.reconnects++;
            peer.reconnecting = true;
            peer.dialAfterNs = peer.reconnects > IMMEDIATE_RECONNECTS ? nowNs + RECONNECT_INTERVAL_NS : nowNs;
            review(peer);
        }
    }

    /** An attempt found no listener. The record stays, and with it the back-off, also after its messages have failed. */
    void noListener(Peer peer) {
        long nowNs = lane.loop.nowNs();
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
        return lane.tunables.blame().ofFailedAttempt(errno, noListener, localNiWorks(peer));
    }

    private boolean localNiWorks(Peer peer) {
        return lane.ni.worksWithOtherThan(peer.nid, lane.loop.nowNs() - lane.tunables.timeoutNs());
    }

    /** Sets the timer for whatever the peer needs next. A first attempt starts at once. */
    void review(Peer peer) {
        long nowNs = lane.loop.nowNs();
        Transmit oldest = peer.waiting.first();
        peer.reconnecting &= oldest != null;
        if (oldest == null && peer.connections.isEmpty()) {
            // Idle records must not use up the room of those that are needed.
            peer.forgetAtNs = lane.ni.hasReached(Counter.PEERS, limit() / 2) ? nowNs : nowNs + IDLE_LIFETIME_NS;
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
        lane.handshakes.dial(peer);
    }

    void onTimer(Peer peer) {
        long nowNs = lane.loop.nowNs();
        if (peer.forgetAtNs <= nowNs && peer.connections.isEmpty()) {
            byNid.remove(peer.nid);
            lane.counters.add(Counter.PEERS, -1);
            return;
        }
        Transmit oldest = peer.waiting.first();
        while (oldest != null && oldest.deadlineNs <= nowNs) {
            lane.counters.add(Counter.TIMEOUTS, 1);
            lane.handshakeLog.warn("a message to {} timed out waiting for a connection", peer.nid);
            lane.transmits.fail(oldest, Errno.ETIMEDOUT, lane.tunables.blame().ofExpiredWait(localNiWorks(peer)));
            oldest = peer.waiting.first();
        }
        if (oldest != null && peer.dialAfterNs <= nowNs && !peer.hasProspect(nowNs)) {
            dial(peer, oldest);
        } else {
            review(peer);
        }
    }

    void close() {
        for (Peer peer : byNid.values()) {
            if (peer.reconnecting) {
                lane.transmits.failAll(peer.waiting, Errno.ECONNABORTED, HealthStatus.LOCAL_ABORTED);
            } else {
                lane.transmits.failAll(peer.waiting, Errno.EIO, HealthStatus.LOCAL_ERROR);
            }
            for (Connection connection : List.copyOf(peer.connections)) {
                if (connection.isEstablished()) {
                    lane.connections.close(connection, 0);
                } else {
                    lane.connections.release(connection);
                }
            }
            peer.timer.cancel();
        }
        lane.counters.add(Counter.PEERS, -byNid.size());
        byNid.clear();
    }
}
