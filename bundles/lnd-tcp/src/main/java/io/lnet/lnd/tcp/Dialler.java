package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.HealthStatus;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens a peer's connections one after another, and decides when to try again. */
final class Dialler {
    private static final int MAX_REFUSALS = 3;
    private static final int OLD_DIAL_BACK_OFFS = 3;
    private static final long CROSSING_NS = TimeUnit.SECONDS.toNanos(2);

    enum State {
        /** After a failure, nothing is dialled before {@code notBeforeNs}, and then only for new traffic. */
        IDLE,
        HANDSHAKING,
        /** Dials at {@code notBeforeNs}. Messages keep waiting meanwhile. */
        POSTPONED
    }

    private final TcpLane lane;
    private final Peer peer;
    State state = State.IDLE;

    @Nullable
    OutboundHandshake handshake;

    long notBeforeNs;
    long backOffNs;
    /** Until then the peer is taken to be opening its own set. */
    long peerDialsUntilNs;

    int refusals;
    int offeredVersion;

    /** Until then the peer may dial in an older version, since it has just been asked for version 4. */
    long mayDialOldUntilNs;
    /** Whether this end began a set of connections and has not finished it. */
    boolean owesConnections;

    /** Until then a HELLO of the peer may be older than the connection that this end dialled last. */
    private long helloMayCrossUntilNs;

    Dialler(TcpLane lane, Peer peer) {
        this.lane = lane;
        this.peer = peer;
        this.offeredVersion = lane.ownVersion();
    }

    /**
     * Whether the peer may have dialled for that type while this end did. Lustre would close such a connection as a
     * duplicate once it was answered, and all the others would close with it.
     */
    boolean racesWith(ConnectionType type) {
        return state == State.HANDSHAKING
                || (lane.loop.nowNs() < helloMayCrossUntilNs && peer.connections.count(type) > 0);
    }

    boolean isBackingOff() {
        return state == State.IDLE && lane.loop.nowNs() < notBeforeNs;
    }

    void start() {
        owesConnections = true;
        if (state == State.IDLE) {
            dialNext();
        }
    }

    /** Takes up a set that a failure left unfinished. */
    void completeSet() {
        if (owesConnections && !isBackingOff()) {
            start();
        }
    }

    private void dialNext() {
        ConnectionType type = peer.connections.missingType(lane.tunables.connsPerPeer());
        if (type == null) {
            stop();
        } else if (lane.loop.nowNs() < peerDialsUntilNs) {
            postponeUntil(peerDialsUntilNs);
        } else {
            dial(type);
        }
    }

    private void dial(ConnectionType type) {
        int version = peer.connections.isEmpty() ? offeredVersion : peer.connections.version();
        try {
            StreamSocket socket = SourcePorts.connect(lane.router, lane.nid, peer.nid);
            state = State.HANDSHAKING;
            handshake = new OutboundHandshake(lane, this, socket, lane.hello(version, peer.nid, type));
            handshake.start();
            peer.wakeBy(handshake.deadlineNs);
        } catch (ErrnoException e) {
            failed(e.errno(), e.getMessage());
        }
    }

    /** The peer has answered our HELLO. The socket is detached. */
    void answered(StreamSocket socket, Hello ours, Hello theirs) {
        handshake = null;
        state = State.IDLE;
        boolean refused = theirs.type() == ConnectionType.NONE;
        int refusalsBefore = refusals;
        if (peer.closeIfStale(theirs) || refused) {
            socket.close();
            lane.count(Counter.REFUSALS_RECEIVED, refused ? 1 : 0);
            refusals = refusalsBefore + 1;
            offeredVersion = theirs.version();
            retry(theirs.version() != ours.version());
            return;
        }
        lane.count(Counter.DIALLED);
        helloMayCrossUntilNs = lane.loop.nowNs() + CROSSING_NS;
        refusals = 0;
        resetBackOff();
        peer.establish(socket, theirs);
        dialNext();
    }

    private void retry(boolean atOnce) {
        if (refusals < MAX_REFUSALS) {
            owesConnections = true;
            postponeUntil(lane.loop.nowNs() + (atOnce ? 0 : lane.tunables.minReconnectNs()));
        } else if (peer.connections.missingType(1) == null) {
            // The peer wants fewer connections than we do.
            stop();
        } else {
            failed(Errno.EPROTO, "it refused " + MAX_REFUSALS + " HELLOs in a row");
        }
    }

    private void postponeUntil(long timeNs) {
        state = State.POSTPONED;
        notBeforeNs = timeNs;
        peer.wakeBy(timeNs);
    }

    void failed(int errno, @Nullable String cause) {
        abandonHandshake();
        refusals = 0;
        backOffNs = Math.clamp(2 * backOffNs, lane.tunables.minReconnectNs(), lane.tunables.maxReconnectNs());
        notBeforeNs = lane.loop.nowNs() + backOffNs;
        peer.wakeBy(notBeforeNs);
        lane.count(Counter.DIAL_FAILURES);
        lane.warn("cannot connect to", peer.nid, cause);
        peer.dialFailed(errno, statusOf(errno));
    }

    private static HealthStatus statusOf(int errno) {
        return switch (errno) {
            case Errno.ETIMEDOUT -> HealthStatus.NETWORK_TIMEOUT;
            case Errno.ECONNREFUSED, Errno.ECONNRESET, Errno.EHOSTUNREACH, Errno.ENETUNREACH, Errno.ENETDOWN ->
                HealthStatus.REMOTE_DROPPED;
            default -> HealthStatus.LOCAL_ERROR;
        };
    }

    /** A connection from the peer has been accepted. */
    void peerConnected() {
        peerDialsUntilNs = lane.loop.nowNs() + lane.tunables.minReconnectNs();
        resetBackOff();
    }

    /** Whether to refuse this HELLO in version 4. A peer that knows it dials again in it, and another as it did before. */
    boolean asksForVersion4(Hello hello) {
        if (hello.version() >= lane.ownVersion()
                || !lane.tunables.largeNids()
                || (!peer.connections.isEmpty() && peer.connections.version() != Hello.V4)
                || !peer.isDue(mayDialOldUntilNs)) {
            return false;
        }
        mayDialOldUntilNs = lane.loop.nowNs() + OLD_DIAL_BACK_OFFS * lane.tunables.maxReconnectNs();
        peer.wakeBy(mayDialOldUntilNs);
        return true;
    }

    private void resetBackOff() {
        backOffNs = 0;
        if (state == State.IDLE) {
            notBeforeNs = 0;
        }
    }

    void connectionsClosed(boolean messagesWait) {
        peerDialsUntilNs = 0;
        helloMayCrossUntilNs = 0;
        offeredVersion = lane.ownVersion();
        if (!messagesWait) {
            stop();
        }
    }

    private void stop() {
        if (state == State.POSTPONED) {
            notBeforeNs = 0;
        }
        abandonHandshake();
        owesConnections = false;
        refusals = 0;
    }

    private void abandonHandshake() {
        if (handshake != null) {
            handshake.abandon();
            handshake = null;
        }
        state = State.IDLE;
    }

    void checkDeadline() {
        if (state == State.POSTPONED && peer.isDue(notBeforeNs)) {
            dialNext();
        } else if (handshake != null && peer.isDue(handshake.deadlineNs)) {
            lane.count(Counter.TIMEOUTS);
            handshake.onError(Errno.ETIMEDOUT);
        }
    }

    /** A back-off is remembered for a while after it ends, so that the next failure can double it. */
    boolean hasNothingToRemember() {
        return state == State.IDLE
                && peer.isDue(mayDialOldUntilNs)
                && (backOffNs == 0 || lane.isCrowded() || peer.isDue(notBeforeNs + lane.tunables.maxReconnectNs()));
    }
}
