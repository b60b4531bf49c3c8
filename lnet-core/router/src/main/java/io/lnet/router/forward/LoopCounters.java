package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.LogLimiter;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Statistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One loop's statistics. Only that loop may call. */
public final class LoopCounters {
    private static final Logger LOG = LoggerFactory.getLogger(LoopCounters.class);

    private final EventLoop loop;
    /** One for each reason, so that a flood of one does not hide another. */
    private final Map<DropReason, LogLimiter> dropLogs = new EnumMap<>(DropReason.class);

    private final Tally send = new Tally();
    private final Tally receive = new Tally();
    private final Tally route = new Tally();
    private final Tally drop = new Tally();
    private final Map<HealthStatus, Long> failures = new EnumMap<>(HealthStatus.class);
    private final Map<DropReason, Long> drops = new EnumMap<>(DropReason.class);
    private long messagesInUse;
    private long forwardedInUse;
    private long messagesMax;
    private long errors;
    private long inTransit;
    private long forwardedNs;
    private long resends;
    private long successfulResends;
    private long failedResends;

    private static final class Tally {
        private long count;
        private long length;

        void add(int bytes) {
            count++;
            length += bytes;
        }

        void reset() {
            count = 0;
            length = 0;
        }

        Statistics.Volume snapshot() {
            return new Statistics.Volume(count, length);
        }
    }

    LoopCounters(EventLoop loop) {
        this.loop = loop;
    }

    void messageTaken() {
        messagesInUse++;
        messagesMax = Math.max(messagesMax, messagesInUse);
    }

    void messageReturned(boolean forwarded) {
        messagesInUse--;
        forwardedInUse -= forwarded ? 1 : 0;
    }

    /** The messages in use that are to or from this node itself. */
    long ownInUse() {
        return messagesInUse - forwardedInUse;
    }

    void transitBegan() {
        forwardedInUse++;
        inTransit++;
    }

    /** For messages that have ended before, or that are no {@link Transit}s. */
    void transitResumed(int messages) {
        inTransit += messages;
    }

    void transitEnded(int messages) {
        inTransit -= messages;
        forwardedNs = loop.nowNs();
    }

    /** Other nodes' messages whose home this loop is. */
    public long inTransit() {
        return inTransit;
    }

    /** When it last held another node's message. Another loop may call, and may see an older time. */
    public long busyForwardingNs(long nowNs) {
        return inTransit > 0 ? nowNs : forwardedNs;
    }

    /** Another loop may call, and may see an older count. */
    public long dropCount() {
        return drop.count;
    }

    public void reset() {
        List.of(send, receive, route, drop).forEach(Tally::reset);
        failures.clear();
        drops.clear();
        messagesMax = messagesInUse;
        errors = 0;
        resends = 0;
        successfulResends = 0;
        failedResends = 0;
    }

    void delivered(boolean forwarded, int bytes) {
        (forwarded ? route : send).add(bytes);
    }

    void received(int bytes) {
        receive.add(bytes);
    }

    /** Nobody else is told of a drop, so it is logged. One that matched nothing is routine, and a loop has its own warning. */
    void dropped(Transit message, DropReason reason) {
        Header header = message.header;
        drop.add(header.payloadLength());
        drops.merge(reason, 1L, Long::sum);
        LogLimiter dropLog = logOf(reason);
        if (reason != DropReason.NO_MATCH && reason != DropReason.ROUTING_LOOP && dropLog.allows(loop.nowNs())) {
            LOG.warn(
                    "Dropped a {}: {}{}",
                    header.toString(),
                    switch (reason) {
                        case PEER_LIMIT -> "the peer table is full; max_peer_nids sets its size";
                        case PEER_STALLED -> "a neighbour on its way has stalled, and others need the buffers";
                        case SEND_FAILED ->
                            "the send to " + message.path.nextHop().nid() + " failed: " + Errno.describe(message.errno);
                        case RECEIVE_FAILED ->
                            "the receive from " + message.sender().nid() + " failed: " + Errno.describe(message.errno);
                        case FORGED_SOURCE ->
                            "it came from " + message.sender().nid() + ", which does not say that it forwards";
                        default -> reason.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                    },
                    dropLog.suppressedNote());
        }
    }

    /** A connection has closed with these messages in its socket. */
    void unacknowledged(Nid nextHop, int messages, long bytes) {
        drop.count += messages;
        drop.length += bytes;
        drops.merge(DropReason.UNACKNOWLEDGED, (long) messages, Long::sum);
        LogLimiter dropLog = logOf(DropReason.UNACKNOWLEDGED);
        if (dropLog.allows(loop.nowNs())) {
            LOG.warn(
                    "A connection to {} closed, and {} of its messages had not been acknowledged. They count as dropped{}",
                    nextHop,
                    messages,
                    dropLog.suppressedNote());
        }
    }

    private LogLimiter logOf(DropReason reason) {
        return dropLogs.computeIfAbsent(reason, first -> new LogLimiter());
    }

    void protocolError() {
        errors++;
    }

    void failure(HealthStatus status) {
        failures.merge(status, 1L, Long::sum);
    }

    void resend() {
        resends++;
    }

    void resendEnded(boolean delivered) {
        if (delivered) {
            successfulResends++;
        } else {
            failedResends++;
        }
    }

    /** Responses are tracked for the whole node, so their figures are 0 here. */
    public Statistics snapshot() {
        return new Statistics(
                messagesInUse,
                messagesMax,
                0,
                errors,
                send.snapshot(),
                receive.snapshot(),
                route.snapshot(),
                drop.snapshot(),
                resends,
                successfulResends,
                failedResends,
                0,
                Map.copyOf(failures),
                Map.copyOf(drops));
    }
}
