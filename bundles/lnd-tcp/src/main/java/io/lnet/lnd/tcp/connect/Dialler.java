package io.lnet.lnd.tcp.connect;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.lnd.tcp.state.LaneContext;
import io.lnet.lnd.tcp.transfer.Connections;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.HandshakeIo;
import io.lnet.lnd.tcp.wire.Hello;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens a peer's connections one after another, and decides when to try again. */
public final class Dialler implements OutboundHandshake.Outcome, HandedOver {
    private static final int MAX_REFUSALS = 3;
    private static final int OLD_DIAL_BACK_OFFS = 3;
    private static final long CROSSING_NS = TimeUnit.SECONDS.toNanos(2);

    private enum State {
        /** After a failure, nothing is dialled before {@code notBeforeNs}, and then only for new traffic. */
        IDLE,
        HANDSHAKING,
        /** Dials at {@code notBeforeNs}. Messages keep waiting meanwhile. */
        POSTPONED
    }

    private final LaneContext context;
    private final HandshakeIo io;
    private final DeadlineTimer deadlines;
    private final Nid peer;
    private final Connections connections;
    private final Results results;
    private State state = State.IDLE;

    private @Nullable OutboundHandshake handshake;

    private long notBeforeNs;
    private long backOffNs;
    /** Until then the peer is taken to be opening its own set. */
    private long peerDialsUntilNs;

    private int refusals;
    private int offeredVersion;

    /** Until then the peer may dial in an older version, since it has just been asked for version 4. */
    private long mayDialOldUntilNs;
    /** Whether this end began a set of connections and has not finished it. */
    private boolean owesConnections;

    /** Until then a HELLO of the peer may be older than the connection that this end dialled last. */
    private long helloMayCrossUntilNs;

    /** Hears how each dial ends. */
    public interface Results {
        /** The socket is detached. */
        void dialled(StreamSocket socket, Hello theirs);

        void dialFailed(int errno, HealthStatus status);
    }

    public Dialler(
            LaneContext context,
            HandshakeIo io,
            DeadlineTimer deadlines,
            Nid peer,
            Connections connections,
            Results results) {
        this.context = context;
        this.io = io;
        this.deadlines = deadlines;
        this.peer = peer;
        this.connections = connections;
        this.results = results;
        this.offeredVersion = context.ownVersion();
    }

    /**
     * Whether the peer may have dialled for that type while this end did. Lustre would close such a connection as a
     * duplicate once it was answered, and all the others would close with it.
     */
    public boolean racesWith(ConnectionType type) {
        return state == State.HANDSHAKING || (context.nowNs() < helloMayCrossUntilNs && connections.count(type) > 0);
    }

    public boolean isBackingOff() {
        return state == State.IDLE && context.nowNs() < notBeforeNs;
    }

    public void start() {
        owesConnections = true;
        if (state == State.IDLE) {
            dialNext();
        }
    }

    /** Takes up a set that a failure left unfinished. */
    public void completeSet() {
        if (owesConnections && !isBackingOff()) {
            start();
        }
    }

    private void dialNext() {
        ConnectionType type = connections.missingType(context.tunables().connsPerPeer());
        if (type == null) {
            stop();
        } else if (context.nowNs() < peerDialsUntilNs) {
            postponeUntil(peerDialsUntilNs);
        } else {
            dial(type);
        }
    }

    private void dial(ConnectionType type) {
        int version = connections.isEmpty() ? offeredVersion : connections.version();
        try {
            StreamSocket socket = SourcePorts.connect(context.router(), context.nid(), peer, type);
            state = State.HANDSHAKING;
            handshake = new OutboundHandshake(context, io, this, socket, context.hello(version, peer, type));
            handshake.start();
            deadlines.wakeBy(handshake.deadlineNs());
        } catch (ErrnoException e) {
            failed(e.errno(), e.getMessage());
        }
    }

    @Override
    public void answered(StreamSocket socket, Hello ours, Hello theirs) {
        handshake = null;
        state = State.IDLE;
        boolean refused = theirs.type() == ConnectionType.NONE;
        int refusalsBefore = refusals;
        if (connections.closeIfStale(theirs) || refused) {
            socket.close();
            context.count(Counter.REFUSALS_RECEIVED, refused ? 1 : 0);
            refusals = refusalsBefore + 1;
            offeredVersion = theirs.version();
            retry(theirs.version() != ours.version());
            return;
        }
        context.count(Counter.DIALLED);
        helloMayCrossUntilNs = context.nowNs() + CROSSING_NS;
        refusals = 0;
        mayDialOldUntilNs = 0;
        resetBackOff();
        results.dialled(socket, theirs);
        dialNext();
    }

    private void retry(boolean atOnce) {
        if (refusals < MAX_REFUSALS) {
            owesConnections = true;
            postponeUntil(context.nowNs() + (atOnce ? 0 : context.tunables().minReconnectNs()));
        } else if (connections.missingType(1) == null) {
            // The peer wants fewer connections than we do.
            stop();
        } else {
            failed(Errno.EPROTO, "it refused " + MAX_REFUSALS + " HELLOs in a row");
        }
    }

    private void postponeUntil(long timeNs) {
        state = State.POSTPONED;
        notBeforeNs = timeNs;
        deadlines.wakeBy(timeNs);
    }

    @Override
    public void failed(int errno, @Nullable String cause) {
        abandonHandshake();
        refusals = 0;
        backOffNs = Math.clamp(
                2 * backOffNs,
                context.tunables().minReconnectNs(),
                context.tunables().maxReconnectNs());
        notBeforeNs = context.nowNs() + backOffNs;
        deadlines.wakeBy(notBeforeNs);
        context.count(Counter.DIAL_FAILURES);
        context.warn("cannot connect to", peer, cause);
        results.dialFailed(errno, statusOf(errno));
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
    public void peerConnected() {
        mayDialOldUntilNs = 0;
        peerDialsUntilNs = context.nowNs() + context.tunables().minReconnectNs();
        resetBackOff();
    }

    /** Whether to refuse this HELLO in version 4. A peer that knows it dials again in it, and another as it did before. */
    public boolean asksForVersion4(Hello hello) {
        if (hello.version() >= context.ownVersion()
                || !context.tunables().largeNids()
                || (!connections.isEmpty() && connections.version() != Hello.V4)
                || !deadlines.isDue(mayDialOldUntilNs)) {
            return false;
        }
        mayDialOldUntilNs =
                context.nowNs() + OLD_DIAL_BACK_OFFS * context.tunables().maxReconnectNs();
        deadlines.wakeBy(mayDialOldUntilNs);
        return true;
    }

    private void resetBackOff() {
        backOffNs = 0;
        if (state == State.IDLE) {
            notBeforeNs = 0;
        }
    }

    public void connectionsClosed(boolean messagesWait) {
        peerDialsUntilNs = 0;
        helloMayCrossUntilNs = 0;
        offeredVersion = context.ownVersion();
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

    public void checkDeadline() {
        if (state == State.POSTPONED && deadlines.isDue(notBeforeNs)) {
            dialNext();
        } else if (handshake != null && deadlines.isDue(handshake.deadlineNs())) {
            context.count(Counter.TIMEOUTS);
            handshake.onError(Errno.ETIMEDOUT);
        }
    }

    /** A back-off is remembered for a while after it ends, so that the next failure can double it. */
    public boolean hasNothingToRemember(boolean laneIsCrowded) {
        return state == State.IDLE
                && deadlines.isDue(mayDialOldUntilNs)
                && (backOffNs == 0
                        || laneIsCrowded
                        || deadlines.isDue(notBeforeNs + context.tunables().maxReconnectNs()));
    }

    public void detach() {
        if (handshake != null) {
            handshake.detach();
        }
    }

    public void attach() {
        if (handshake != null) {
            handshake.attach();
        }
    }

    @Override
    public void declare(HandoverFields fields) {
        state = fields.value("state", state);
        notBeforeNs = fields.value("notBeforeNs", notBeforeNs);
        backOffNs = fields.value("backOffNs", backOffNs);
        peerDialsUntilNs = fields.value("peerDialsUntilNs", peerDialsUntilNs);
        refusals = fields.value("refusals", refusals);
        offeredVersion = fields.value("offeredVersion", offeredVersion);
        mayDialOldUntilNs = fields.value("mayDialOldUntilNs", mayDialOldUntilNs);
        owesConnections = fields.value("owesConnections", owesConnections);
        helloMayCrossUntilNs = fields.value("helloMayCrossUntilNs", helloMayCrossUntilNs);
        fields.parts("handshake", handshake == null ? List.of() : List.of(handshake), saved -> {
            handshake = new OutboundHandshake(context, io, this, peer, saved);
            return handshake;
        });
    }
}
