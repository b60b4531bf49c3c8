package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.NidView;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Lane;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Mistakes;
import io.lnet.router.errors.BrokenInvariant;
import io.lnet.router.health.HealthRules;
import io.lnet.router.path.Path;
import io.lnet.router.path.PathSelection;
import io.lnet.router.table.Ni;
import io.lnet.router.table.NiShare;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a message. Its home loop chooses the path and decides the end; in between, the loop that owns the next hop takes
 * the credits and drives the lane.
 */
final class Outbound {
    private static final Logger LOG = LoggerFactory.getLogger(Outbound.class);

    private final Tables tables;
    private final HealthRules health;
    private final Upcalls upcalls;
    private final FaultRules faults;
    private final EventLoop events;
    private final LoopCounters counters;
    private final PathSelection paths;
    private final List<RouterLoop> loops;
    private boolean recalling;

    Outbound(
            RouterLoop.Parts parts,
            EventLoop events,
            LoopCounters counters,
            PathSelection paths,
            List<RouterLoop> loops) {
        this.tables = parts.tables();
        this.health = parts.health();
        this.upcalls = parts.upcalls();
        this.faults = parts.faults();
        this.events = events;
        this.counters = counters;
        this.paths = paths;
        this.loops = loops;
    }

    /** On the home loop: starts an attempt. */
    void dispatch(Transit message) {
        Path path = message.path;
        if (!paths.find(path, message.header.payloadLength())) {
            failWithoutPath(message);
            return;
        }
        if (!path.ni().carriesLargeNids() && path.hasLargeNid()) {
            paths.finished(path, HealthStatus.NONE);
            fail(message, Errno.EAFNOSUPPORT, DropReason.LARGE_NID);
            return;
        }
        if (path.nextHop().isRefused()) {
            paths.finished(path, HealthStatus.NONE);
            fail(message, Errno.ENOMEM, DropReason.PEER_LIMIT);
            return;
        }
        if (message.forwarded && isGivenUp(path)) {
            paths.finished(path, HealthStatus.NONE);
            fail(message, Errno.EHOSTUNREACH, DropReason.PEER_DOWN);
            return;
        }
        Header header = message.header.destination(path.destination());
        if (!message.forwarded) {
            header.source(path.ni().nid());
        }
        message.sending = true;
        message.directGet = !message.forwarded && header.type() == MessageType.GET && path.isLastHop();
        message.attemptStartNs = events.nowNs();
        discoverIfNew(message);
        message.home.pass(message, loops.get(path.nextHop().loop()), Transit.Step.TAKE_PEER_CREDIT);
    }

    private void failWithoutPath(Transit message) {
        NidView destination = message.header.destination();
        Route looping = message.path.loopingRoute();
        if (destination.isLarge() && !destination.net().carriesLargeNids()) {
            fail(message, Errno.EAFNOSUPPORT, DropReason.LARGE_NID);
        } else if (looping != null) {
            reportLoop(message, looping);
            message.home.noteMistake(
                    Mistakes.Kind.ROUTING_LOOP, message.sender().nid(), destination);
            fail(message, Errno.EHOSTUNREACH, DropReason.ROUTING_LOOP);
        } else {
            if (message.forwarded && !tables.knowsNet(destination.netValue())) {
                message.home.noteMistake(Mistakes.Kind.WRONG_ROUTE, message.header.source(), destination);
            }
            counters.failure(HealthStatus.LOCAL_NO_ROUTE);
            fail(message, Errno.EHOSTUNREACH, DropReason.NO_ROUTE);
        }
    }

    private static void reportLoop(Transit message, Route route) {
        if (route.claimLoopReport()) {
            LOG.warn(
                    "Routing loop: {} sends messages for {} here, but it is this router's own gateway to that net. They are"
                            + " dropped as routing_loop. Correct the route to {} on one of the two",
                    message.sender().nid(),
                    route.config().net(),
                    route.config().net());
        }
    }

    /** A next hop that is down gets one message at a time, which finds out if it is back without tying up buffers. */
    private static boolean isGivenUp(Path path) {
        PeerNi nextHop = path.nextHop();
        return !nextHop.isUp()
                && path.ni().tunables().peerTimeoutSeconds() > 0
                && !nextHop.sendCredits().isIdle();
    }

    private void discoverIfNew(Transit message) {
        Path path = message.path;
        if (message.forwarded || path.isLastHop()) {
            discoverIfNew(message.header, path.nextHop());
        } else if (callsForDiscovery(message.header)) {
            discoverIfNew(message.header, tables.peers().obtain(path.destination()));
        }
    }

    /** The message does not wait for the answer: the NID that it names is as good a first guess as a ping has. */
    void discoverIfNew(Header header, PeerNi target) {
        if (callsForDiscovery(header) && target.claimDiscovery()) {
            upcalls.discover(target);
        }
    }

    /** Responses and LNet's own messages do not. */
    private boolean callsForDiscovery(Header header) {
        MessageType type = header.type();
        return tables.settings().discovery()
                && type != MessageType.ACK
                && type != MessageType.REPLY
                && header.portal() != 0;
    }

    /** For a message of which a socket has taken a part already, while its link was clear. */
    Transit beginAtOnce(Transit message, SendLink link) {
        assign(message, link);
        message.step = Transit.Step.TRANSMIT;
        link.join(message);
        message.hasPeerCredit = link.neighbour.sendCredits().take(message);
        message.path.enterNi(events.index(), events.nowNs());
        link.markBegun(message);
        message.at.pathWatch.used(link);
        return message;
    }

    /** For a message that may have left, so that it cannot be sent again. */
    void failInDoubt(Transit message, SendLink link) {
        assign(message, link);
        message.errno = Errno.EIO;
        message.status = HealthStatus.NONE;
        countDrop(message);
        conclude(message);
    }

    private void assign(Transit message, SendLink link) {
        paths.assign(message.path, message.header.payloadLength(), link.ni, link.neighbour);
        message.sending = true;
        message.attemptStartNs = events.nowNs();
    }

    /** A gateway that answers its checks late is taken for dead, so LNet's own messages wait for no credit. */
    void takePeerCredit(Transit message) {
        PeerNi nextHop = message.path.nextHop();
        message.queuedNs = events.nowNs();
        message.step = Transit.Step.TAKE_NI_CREDIT;
        if (!message.control) {
            Links.of(message.at, nextHop).sendingBy(message.path.ni()).join(message);
        }
        if (message.control || nextHop.sendCredits().take(message)) {
            takeNiCredit(message);
        }
    }

    void takeNiCredit(Transit message) {
        message.path.enterNi(events.index(), events.nowNs());
        message.step = Transit.Step.TRANSMIT;
        message.hasPeerCredit = !message.control;
        // To wait for the credits of a dead NI would tie up the peer's credit too.
        if (message.control || message.path.ni().isFatal() || message.sendLink().begin(message)) {
            transmit(message);
        }
    }

    void transmit(Transit message) {
        message.at.times.creditWait().record(events.nowNs() - message.queuedNs);
        Lane lane = share(message).lane();
        if (lane == null || message.path.ni().isFatal()) {
            sent(message, Errno.ENETDOWN, HealthStatus.LOCAL_ABORTED);
        } else if (!message.forwarded && isOverdue(message)) {
            sent(message, Errno.ETIMEDOUT, HealthStatus.NONE);
        } else {
            HealthStatus injected = faults.onSend(message.header, events.nowNs());
            if (injected == HealthStatus.OK) {
                if (message.pipe() != null && !lane.takesPipes()) {
                    message.leavePipe();
                }
                if (!message.control) {
                    message.at.pathWatch.used(message.sendLink());
                    if (message.forwarded) {
                        message.path.nextHop().countUnanswered(events.nowNs());
                    }
                }
                lane.send(message);
            } else {
                sent(message, Errno.EIO, injected);
            }
        }
    }

    int faultOfLoopBack(Header header) {
        HealthStatus injected = faults.onSend(header, events.nowNs());
        if (injected == HealthStatus.OK) {
            return faults.dropsArrival(header, events.nowNs()) ? Errno.ETIMEDOUT : 0;
        }
        counters.failure(injected);
        Ni ni = tables.topology().ni(header.source().toNid());
        if (ni != null) {
            health.failedLocally(ni, injected);
        }
        return Errno.EIO;
    }

    void written(Transit message, StreamSocket socket, int bytesBehind) {
        checkTransmitting(message);
        boolean hasOtherPath = !message.control && message.sendLink().hasOtherPath;
        message.inSocket = true;
        message.at.socketWatch.add(message, socket, bytesBehind, hasOtherPath);
        sent(message, 0, HealthStatus.OK);
    }

    /** On the next hop's loop: a message that a socket had taken was discarded before its last byte left the host. */
    void neverLeft(Transit message) {
        countDrop(message);
        message.home.events().execute(() -> message.home.reopen(message));
    }

    private static void checkTransmitting(Transit message) {
        if (message.step != Transit.Step.TRANSMIT) {
            throw new BrokenInvariant("the send of " + message.header + " was reported twice");
        }
    }

    void sent(Transit message, int errno, HealthStatus status) {
        checkTransmitting(message);
        Path path = message.path;
        PeerNi nextHop = path.nextHop();
        NiShare share = share(message);
        MessageType type = message.header.type();
        path.leaveNi(events.index());
        if (!message.control) {
            message.sendLink().end(message, errno == 0);
        }
        if (recalling && errno == Errno.EAGAIN) {
            message.at.pass(message, message.home, Transit.Step.REROUTE);
            return;
        }
        message.errno = errno;
        message.status = status;
        if (errno == 0) {
            if (!message.inSocket) {
                share.traffic().sent(type, message.header.payloadLength());
                nextHop.traffic().sent(type, message.header.payloadLength());
            }
            nextHop.reachable(true);
            health.sent(path.ni(), nextHop, message.forwarded || type == MessageType.REPLY);
            if (message.filledLength >= 0) {
                countDirectReply(message, share, nextHop);
            }
        } else {
            countDrop(message);
            counters.failure(status);
            if (!isOverdue(message)) {
                health.failed(path.ni(), nextHop, status);
            }
        }
        message.at.pass(message, message.home, Transit.Step.CONCLUDE_SEND);
    }

    /** On the next hop's loop: has a path chosen anew for the sends that the lane has not begun. */
    void recall(Lane lane, PeerNi nextHop) {
        recalling = true;
        try {
            lane.recall(nextHop.nid());
        } finally {
            recalling = false;
        }
    }

    /** On the next hop's loop: ends a message that was still waiting for its peer credit. */
    void dropUnsent(Transit message) {
        message.errno = Errno.ECANCELED;
        message.status = HealthStatus.NONE;
        countDrop(message);
        message.at.pass(message, message.home, Transit.Step.CONCLUDE_SEND);
    }

    private void countDrop(Transit message) {
        share(message).traffic().dropped(message.header.type());
        message.path.nextHop().traffic().dropped(message.header.type());
    }

    private void countDirectReply(Transit get, NiShare share, PeerNi nextHop) {
        share.traffic().received(MessageType.REPLY, get.filledLength);
        nextHop.traffic().received(MessageType.REPLY, get.filledLength);
        counters.received(get.filledLength);
        nextHop.heardAt(events.nowNs());
        health.received(get.path.ni(), nextHop);
    }

    /** On the home loop: chooses anew for a message that never left. That is no failure, and no resend. */
    void reroute(Transit message) {
        paths.finished(message.path, HealthStatus.NONE);
        dispatch(message);
    }

    /** On the home loop: ends the message, or tries again. */
    void conclude(Transit message) {
        paths.finished(message.path, message.status);
        if (message.errno == 0) {
            if (message.forwarded) {
                message.home.times.forwarded(message, events.nowNs());
                message.home.observers().forwarded(message);
            }
            if (!message.inSocket) {
                counters.delivered(message.forwarded, message.header.payloadLength());
            }
            end(message);
        } else if (message.errno == Errno.ECANCELED && message.status == HealthStatus.NONE) {
            fail(message, message.errno, DropReason.PEER_STALLED);
        } else {
            resendOrFail(message);
        }
    }

    void resendOrFail(Transit message) {
        if (mayResend(message)) {
            message.resends++;
            counters.resend();
            dispatch(message);
        } else {
            boolean didNotFit = message.errno == Errno.EAFNOSUPPORT && message.header.hasLargeNid();
            fail(message, message.errno, didNotFit ? DropReason.LARGE_NID : DropReason.SEND_FAILED);
        }
    }

    private boolean mayResend(Transit message) {
        // A held sink may still be written by the first attempt's peer.
        boolean sinkInDoubt = message.directGet && message.holds.get() > 0;
        boolean neverLeft = message.errno == Errno.ENETRESET && message.status == HealthStatus.NONE;
        return message.path.kind() != Path.Kind.PROBE
                && message.resends < tables.settings().retryCount()
                && !sinkInDoubt
                && !isOverdue(message)
                && (neverLeft || health.allowsResend(message.path.nextHop(), message.status));
    }

    private boolean isOverdue(Transit message) {
        return events.nowNs() - message.attemptStartNs > tables.settings().transactionTimeoutNs();
    }

    void fail(Transit message, int errno, DropReason reason) {
        message.errno = errno;
        counters.dropped(message, reason);
        end(message);
    }

    private void end(Transit message) {
        if (message.resends > 0) {
            counters.resendEnded(message.errno == 0);
        }
        message.home.end(message);
    }

    private NiShare share(Transit message) {
        return message.path.ni().share(events.index());
    }
}
