package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.NidView;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.Lane;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.Mistakes;
import io.lnet.router.health.HealthRules;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes a message from its header to its last byte, on the loop that owns the sender. */
final class Inbound {
    /** A neighbour that asks faster than it reads the answers is ignored beyond this many. */
    private static final int MAX_WAITING_RESPONSES = 4096;

    /** Nor are requests taken while the node has this many messages of its own, however many neighbours ask. */
    private static final int MAX_OWN_MESSAGES = 65_536;

    private static final long HEARD_LATELY_NS = TimeUnit.SECONDS.toNanos(2);

    final RecentRpcs rpcs = new RecentRpcs();

    private final Tables tables;
    private final HealthRules health;
    private final Upcalls upcalls;
    private final EventLoop events;
    private final LoopCounters counters;

    private final FaultRules faults;
    private final DelayedArrivals delayed;
    private final int maxOwnMessages;
    private @Nullable PeerNi lastSender;

    Inbound(RouterLoop.Parts parts, EventLoop events, LoopCounters counters) {
        this.tables = parts.tables();
        this.health = parts.health();
        this.upcalls = parts.upcalls();
        this.events = events;
        this.counters = counters;

        this.faults = parts.faults();
        this.delayed = new DelayedArrivals(events);
        this.maxOwnMessages = Math.max(
                2 * MAX_WAITING_RESPONSES,
                MAX_OWN_MESSAGES / parts.platform().loops().size());
    }

    Transit arrive(Transit message, Nid neighbour) throws ProtocolViolation {
        Ni ni = message.arrivalNi();
        try {
            check(message, ni);
        } catch (ProtocolViolation violation) {
            counters.protocolError();
            message.home.end(message);
            throw violation;
        }
        PeerNi sender = lastSender != null && lastSender.isRecordOf(neighbour)
                ? lastSender
                : tables.peers().admitNeighbour(neighbour);
        lastSender = sender;
        message.sender = sender;
        if (sender.isRefused()) {
            discard(message, DropReason.PEER_LIMIT);
            return message;
        }
        sender.heardAt(events.nowNs());
        FaultRules.Active fault = faults.onArrival(message, events.nowNs());
        if (fault == null) {
            message.waiting = !sort(message);
        } else if (fault.rule.kind() == FaultRule.Kind.DROP) {
            discard(message, DropReason.FAULT_RULE);
        } else {
            message.waiting = true;
            message.step = Transit.Step.SORT;
            delayed.hold(message, fault);
        }
        return message;
    }

    DelayedArrivals delayed() {
        return delayed;
    }

    /** Decides whether it is delivered, forwarded or dropped. Returns false if it now waits. */
    private boolean sort(Transit message) {
        Ni ni = message.arrivalNi();
        message.step = Transit.Step.RESUME;
        if (message.header.destination().is(ni.nid())) {
            deliver(message, ni, message.sender());
        } else if (tables.settings().routing()) {
            message.forwarded = true;
            message.arrivedNs = events.nowNs();
            counters.transitBegan();
            boolean isRpcReply = rpcs.noteIfReply(message.header, events.nowNs());
            message.sender().countForwarded(message.header.payloadLength(), isRpcReply, events.nowNs());
            message.step = Transit.Step.AWAIT_PACE;
            return admit(message);
        } else {
            discard(message, DropReason.ROUTING_OFF);
        }
        return true;
    }

    private void check(Transit message, Ni ni) throws ProtocolViolation {
        Header header = message.header;
        header.validate();
        if (message.directGet && header.type() != MessageType.GET) {
            throw new ProtocolViolation("a GET request holds a " + header);
        }
        NidView destination = header.destination();
        if (destination.is(ni.nid())) {
            return;
        }
        boolean isLocal = tables.topology().isLocal(destination);
        if (destination.netValue() == ni.net() || isLocal) {
            message.home.noteMistake(Mistakes.Kind.WRONG_ROUTE, header.source(), destination);
        }
        if (destination.netValue() == ni.net()) {
            throw new ProtocolViolation(header + " should have been sent straight to its destination");
        }
        if (isLocal) {
            throw new ProtocolViolation(header + " is for another of this node's nets");
        }
        if (message.directGet) {
            throw new ProtocolViolation(header + " brought its own sink, so it cannot be forwarded");
        }
    }

    private void deliver(Transit message, Ni ni, PeerNi sender) {
        int sourceNet = message.header.source().netValue();
        MessageType type = message.header.type();
        boolean isRequest = type == MessageType.PUT || type == MessageType.GET;
        if (tables.settings().dropAsymmetric()
                && sourceNet != ni.net()
                && !tables.topology().routesThrough(sourceNet, sender)) {
            discard(message, DropReason.ASYMMETRIC_ROUTE);
        } else if (isRequest
                && (sender.openResponses() >= MAX_WAITING_RESPONSES || counters.ownInUse() > maxOwnMessages)) {
            discard(message, DropReason.RESPONSE_BACKLOG);
        } else if (!upcalls.deliver(message)) {
            discard(message, DropReason.NO_MATCH);
        }
    }

    /**
     * Takes what the message still lacks of a buffer credit and a buffer. Returns false if it now waits for one. Only bulk
     * needs the credit, so that a sender's other messages never wait behind its bulk.
     */
    private boolean admit(Transit message) {
        if (message.step == Transit.Step.AWAIT_PACE) {
            message.step = Transit.Step.TAKE_BUFFER_CREDIT;
            if (message.home.pipes.wouldServe(message)
                    && !Links.of(message.home, message.sender()).pacing().admit(message)) {
                return false;
            }
        }
        if (message.step == Transit.Step.TAKE_BUFFER_CREDIT) {
            message.step = Transit.Step.TAKE_BUFFER;
            message.hasBufferCredit = message.isBulk();
            if (message.hasBufferCredit && !message.sender().bufferCredits().take(message)) {
                return false;
            }
        }
        if (message.step == Transit.Step.TAKE_BUFFER) {
            message.step = Transit.Step.RESUME;
            if (!message.home.cacheFor(message).take(message)) {
                return false;
            }
        }
        if (message.buffer == null) {
            message.releaseBufferCredit();
            discard(message, message.errno == Errno.ENOMEM ? DropReason.NO_MEMORY : DropReason.PEER_STALLED);
        } else {
            message.admittedNs = events.nowNs();
            message.place(message.buffer.slab, message.buffer.offset, message.header.payloadLength());
            Links.of(message.home, message.sender())
                    .receivingOn(message.arrivalNi())
                    .join(message);
        }
        return true;
    }

    /** Goes on with an arrival that waited. */
    void resume(Transit message) {
        Lane lane = message.port().lane();
        if (lane == null) {
            received(message, Errno.ESHUTDOWN, HealthStatus.NONE);
        } else if (isReady(message)) {
            message.waiting = false;
            lane.resume(message);
        }
    }

    /** One that was parked between two LNDs has all it needs already. */
    private boolean isReady(Transit message) {
        if (message.step == Transit.Step.SORT) {
            return sort(message);
        }
        return !message.forwarded || message.discarded || message.link != null || admit(message);
    }

    void received(Transit message, int errno, HealthStatus status) {
        Ni ni = message.arrivalNi();
        PeerNi sender = message.sender();
        message.errno = errno;
        message.releaseBufferCredit();
        if (message.link != null) {
            message.link.leave(message, errno == 0);
        }
        if (errno == 0) {
            health.received(ni, sender);
        } else {
            counters.failure(status);
            health.failed(ni, sender, status);
            if (!message.discarded) {
                discard(message, errno == Errno.ECANCELED ? DropReason.PEER_STALLED : DropReason.RECEIVE_FAILED);
            }
        }
        if (message.discarded) {
            message.home.end(message);
            return;
        }
        countReceived(message.port(), sender, message.header);
        if (message.forwarded) {
            message.path.forward(message.header.destination(), message.header.source(), ni);
            message.path.cameThrough(sender);
        }
        // A push would change what is known of the node that it names.
        boolean sourceMatters =
                message.forwarded || (message.header.type() == MessageType.PUT && message.header.portal() == 0);
        if (!sourceMatters || SourceCheck.admits(message)) {
            accept(message);
        }
    }

    /** Counts a message of a burst, whose payload lies there. */
    void countWhole(LanePort port, PeerNi sender, Header header, MemorySegment memory, long offset) {
        sender.countForwarded(header.payloadLength(), rpcs.noteIfReply(header, events.nowNs()), events.nowNs());
        countReceived(port, sender, header);
        rpcs.noteIfRequest(header, memory, offset, header.payloadLength(), events.nowNs());
    }

    private static void countReceived(LanePort port, PeerNi sender, Header header) {
        MessageType type = header.type();
        port.share().traffic().received(type, header.payloadLength());
        sender.traffic().received(type, header.payloadLength());
    }

    /** Forwards or delivers a message that has arrived whole, and whose source is believed. */
    void accept(Transit message) {
        if (message.forwarded) {
            rpcs.noteIfRequest(
                    message.header, message.slab.memory(), message.offset, message.readableBytes(), events.nowNs());
            message.home.forwarding().forward(message);
            return;
        }
        if (message.directGet) {
            counters.received(0);
            counters.delivered(false, message.length);
            message.port().share().traffic().sent(MessageType.REPLY, message.length);
            message.sender().traffic().sent(MessageType.REPLY, message.length);
        } else {
            counters.received(message.header.type().carriesPayload() ? message.length : 0);
        }
        message.home.end(message);
    }

    void neighbourDown(Nid neighbour) {
        PeerNi peerNi = tables.peers().find(neighbour);
        if (peerNi == null) {
            return;
        }
        // The report is about one local NI, and another may be talking to it.
        LocalNet net = tables.topology().net(peerNi.net());
        boolean heardLately = peerNi.heardNs() != PeerNi.NEVER && events.nowNs() - peerNi.heardNs() < HEARD_LATELY_NS;
        if (net == null || net.nis().size() == 1 || !heardLately) {
            peerNi.reachable(false);
            health.watchIfShunned(peerNi);
            // A long queue would otherwise fail a few messages at each attempt, for minutes.
            if (peerNi.backlog() instanceof Links links) {
                links.rerouteQueued();
            }
        }
    }

    private void discard(Transit message, DropReason reason) {
        message.discarded = true;
        message.place(Slab.EMPTY, 0, 0);
        message.countDropAtArrival();
        counters.dropped(message, reason);
    }
}
