package io.lnet.router.admin;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.router.discovery.Discovery;
import io.lnet.router.forward.RecentRpcs;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Before a stop: waits for the replies that are due, advertises that routing is off, and lets the traffic leave. Only the
 * control loop may call.
 *
 * <p>A request that has no route fails at once and is soon sent again. But one that has reached its server may need a lock, which a
 * client with no route cannot give back. So replies are held while the clients are told, which keeps their next requests from
 * being under way. Servers are told last, since a client waits out its timeout for a reply that had no route.
 */
public final class GracefulStop {
    private static final Logger LOG = LoggerFactory.getLogger(GracefulStop.class);
    private static final long PERIOD_NS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Lustre acknowledges a push before it reads it, and then still sends what it had queued. */
    private static final long QUIET_NS = TimeUnit.MILLISECONDS.toNanos(300);

    /** A neighbour that has not answered by now is dead, or takes no pushes. */
    private static final long ANSWER_NS = TimeUnit.SECONDS.toNanos(1);

    /** For the requests that were open when the stop began. Nobody has been told yet, so this wait holds up nobody. */
    private static final long EARLIER_REPLIES_NS = TimeUnit.SECONDS.toNanos(3);

    /** For the clients to run out of requests while their replies are held. */
    private static final long HOLDING_NS = TimeUnit.SECONDS.toNanos(1);

    /** For a client to read the push, after which its replies go on. It gets twice as long if it has not acknowledged. */
    private static final long READING_NS = TimeUnit.MILLISECONDS.toNanos(250);

    /**
     * For servers to answer once the clients know. This may be the only router. A client then connects again after 5 s, and
     * by then the router must have stopped and started.
     */
    private static final long LIMIT_NS = TimeUnit.SECONDS.toNanos(2);

    /** A client with no route cannot give a lock back, so some request is then unlikely to be answered at all. */
    private static final long LIMIT_AFTER_LOCK_CALLBACK_NS = TimeUnit.SECONDS.toNanos(1);

    /** With another router, servers go on sending here until they are told, and then need as long again to leave. */
    private static final long SERVERS_NS = TimeUnit.MILLISECONDS.toNanos(1500);

    /** An older request is unlikely to be answered within the limit. */
    private static final long OLDEST_REQUEST_NS = TimeUnit.SECONDS.toNanos(5);

    private static final long NOT_YET = -1;

    private final EventLoop control;
    private final Tables tables;
    private final List<RouterLoop> loops;
    private final Discovery discovery;
    private final Drain drain;
    private final Timer timer;
    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private CompletableFuture<Void> saving = CompletableFuture.allOf();
    private Phase phase = Phase.EARLIER_REPLIES;
    private long startNs = NOT_YET;
    private long heldSinceNs = NOT_YET;
    private long toldClientsNs = NOT_YET;
    private long toldAllNs = NOT_YET;

    private enum Phase {
        EARLIER_REPLIES,
        HOLDING_REPLIES,
        TELLING_CLIENTS,
        LEAVING
    }

    public GracefulStop(EventLoop control, Tables tables, List<RouterLoop> loops, Discovery discovery, Drain drain) {
        this.control = control;
        this.tables = tables;
        this.loops = loops;
        this.discovery = discovery;
        this.drain = drain;
        timer = control.newTimer(this::look);
    }

    /** It also waits for the saving, within the same limit. */
    public CompletableFuture<Void> begin(CompletableFuture<Void> stateSaved) {
        if (startNs == NOT_YET) {
            saving = stateSaved;
            startNs = control.nowNs();
            look();
        }
        return over;
    }

    private void look() {
        if (phase == Phase.EARLIER_REPLIES && !awaitsEarlierReplies()) {
            if (RecentRpcs.sawRequest(loops, startNs - OLDEST_REQUEST_NS)) {
                holdReplies(true);
                heldSinceNs = control.nowNs();
                phase = Phase.HOLDING_REPLIES;
            } else {
                tellClients();
                phase = Phase.LEAVING;
            }
        }
        if (phase == Phase.HOLDING_REPLIES && clientsAreWaiting()) {
            tellClients();
            phase = Phase.TELLING_CLIENTS;
        }
        if (phase == Phase.TELLING_CLIENTS && clientsHaveRead()) {
            holdReplies(false);
            phase = Phase.LEAVING;
        }
        if (phase == Phase.LEAVING && mayStop()) {
            over.complete(null);
        } else {
            timer.scheduleAt(control.nowNs() + PERIOD_NS);
        }
    }

    private boolean awaitsEarlierReplies() {
        return control.nowNs() - startNs < EARLIER_REPLIES_NS
                && RecentRpcs.awaitReply(loops, startNs - OLDEST_REQUEST_NS, startNs);
    }

    private boolean awaitsLaterReplies() {
        return RecentRpcs.awaitReply(loops, startNs, Long.MAX_VALUE);
    }

    private void holdReplies(boolean hold) {
        loops.forEach(loop -> loop.events().execute(() -> loop.holdReplies(hold)));
    }

    private boolean clientsAreWaiting() {
        long heldNs = control.nowNs() - heldSinceNs;
        return heldNs >= HOLDING_NS
                || (heldNs >= QUIET_NS
                        && !RecentRpcs.sawRequest(loops, control.nowNs() - QUIET_NS)
                        && !awaitsLaterReplies());
    }

    private boolean clientsHaveRead() {
        long waitedNs = control.nowNs() - toldClientsNs;
        return waitedNs >= 2 * READING_NS
                || (waitedNs >= READING_NS && drain.unaware().allMatch(GracefulStop::isServer));
    }

    private void tellClients() {
        toldClientsNs = control.nowNs();
        toldAllNs = tables.peers().peers().stream().anyMatch(GracefulStop::isServer) ? NOT_YET : toldClientsNs;
        discovery.holdBackPushes(node -> toldAllNs == NOT_YET && isServer(node));
        tables.beginStop();
        discovery.localNisChanged();
    }

    private static boolean isServer(Peer node) {
        return node.nis().stream().anyMatch(PeerNi::hasSentRpcReplies);
    }

    private boolean serversHaveAnswered(long waitedNs, boolean quiet) {
        return waitedNs >= LIMIT_NS
                || (quiet && waitedNs >= LIMIT_AFTER_LOCK_CALLBACK_NS && RecentRpcs.askedForLock(loops, toldClientsNs))
                || (waitedNs >= (quiet ? QUIET_NS : SERVERS_NS) && !awaitsLaterReplies());
    }

    private boolean mayStop() {
        long waitedNs = control.nowNs() - toldClientsNs;
        boolean quiet = control.nowNs() - drain.lastForwardedNs() >= QUIET_NS;
        if (toldAllNs == NOT_YET && serversHaveAnswered(waitedNs, quiet)) {
            toldAllNs = control.nowNs();
            tables.peers().peers().stream().filter(GracefulStop::isServer).forEach(discovery::tell);
        }
        boolean isLate = toldAllNs != NOT_YET && waitedNs >= LIMIT_NS && control.nowNs() - toldAllNs >= SERVERS_NS;
        boolean hadTimeToAnswer = toldAllNs != NOT_YET && control.nowNs() - toldAllNs >= ANSWER_NS;
        boolean hasLeft = drain.state() == ForwardingStatus.State.OFF
                || (quiet
                        && toldAllNs != NOT_YET
                        && (hadTimeToAnswer || drain.unaware().findAny().isEmpty()));
        if (isLate && !hasLeft) {
            LOG.warn(
                    "The router stops with traffic under way, and {} neighbours may not know that routing is off",
                    drain.unaware().count());
        }
        return isLate || (hasLeft && saving.isDone());
    }
}
