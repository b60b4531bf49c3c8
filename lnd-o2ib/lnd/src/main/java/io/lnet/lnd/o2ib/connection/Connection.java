package io.lnet.lnd.o2ib.connection;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.support.DeadlineTimer;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.memory.Slab;
import io.lnet.lnd.o2ib.credits.Credits;
import io.lnet.lnd.o2ib.credits.SendRoom;
import io.lnet.lnd.o2ib.state.Tunables;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.verbs.CmId;
import io.lnet.verbs.QueuePair;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One queue pair to a peer, from its first handshake step to its release. */
public final class Connection implements HandedOver {
    static final HandoverKey<Integer> SLOT = new HandoverKey<>("slot", Integer.class);
    static final HandoverKey<Nid> PEER = new HandoverKey<>("peer", Nid.class);
    static final HandoverKey<Boolean> DIALLED = new HandoverKey<>("dialled", Boolean.class);

    /**
     * Linux's siw sends its MPA reply before it watches the socket, so what comes at once lies unread until more does.
     * NOOPs after 1, 2 and 4 s make it read.
     */
    public static final int NUDGES = 3;

    private static final long FIRST_NUDGE_NS = TimeUnit.SECONDS.toNanos(1);

    public final int slot;
    public final Peer peer;
    public final CmId id;
    public final boolean dialled;
    public final Credits credits = new Credits();
    public final SendRoom room = new SendRoom();

    /** Answers and completions, which cost no credit and go first. */
    public final TransmitList<Transmit> uncredited = new TransmitList<>();

    /** Requests that wait for a credit. */
    public final TransmitList<Transmit> credited = new TransmitList<>();

    /** Requests that first need a receive set aside for their answer. */
    public final TransmitList<Transmit> unreserved = new TransmitList<>();

    /** Posted, and not yet ended. */
    public final TransmitList<Transmit> active = new TransmitList<>();

    /** Ended, with memory that the device may still touch. */
    public final TransmitList<Transmit> awaitingFlush = new TransmitList<>();

    public ConnectionState state;
    public ReceiveBuffers receives = new ReceiveBuffers(Slab.EMPTY, 0);
    public long peerStamp;

    /** Proposed until the connection is established, and then agreed. */
    public Limits limits = Limits.UNKNOWN;

    /** An accepted iWARP connection sends nothing until its initiator has. */
    public boolean awaitsFirstMessage;

    /** A NOOP must go even with no credits to return, unless another message does. */
    public boolean noopDue;

    /** How many more times a dialled iWARP connection may prod a peer that has not yet sent anything. */
    public int nudges;

    /** It is on its sender's list of connections to look at. */
    public boolean woken;

    /** The router had it closed. */
    public boolean leftOnRequest;

    /** It is the device's only if the connection comes about, since a request that was given up draws the same error. */
    public int suspectedDepthLimit = Integer.MAX_VALUE;

    public long lastSendNs;
    public long lastHeardNs;

    /** The bytes of the SENDs that have completed since its path was last asked about, and how long the latest bare one took. */
    public long completedBytes;

    public long lastSendTookNs;

    /** Where in the outgoing stream the latest request or payload ends, if the device counts bytes. */
    public long requestsEndAt;

    /** When the handshake step or the flush in progress is overdue. */
    public long stepDeadlineNs;

    long drainId = WorkIds.NONE;

    private final DeadlineTimer timer;
    private final Transmits transmits;

    public Connection(
            int slot,
            Peer peer,
            CmId id,
            boolean dialled,
            EventLoop loop,
            Transmits transmits,
            Consumer<Connection> onTimer) {
        this.slot = slot;
        this.peer = peer;
        this.id = id;
        this.dialled = dialled;
        this.transmits = transmits;
        state = dialled ? ConnectionState.RESOLVING_ADDRESS : ConnectionState.PASSIVE_WAIT;
        timer = new DeadlineTimer(loop, () -> onTimer.accept(this));
    }

    public QueuePair queuePair() {
        return Objects.requireNonNull(id.getQp());
    }

    public boolean isEstablished() {
        return state == ConnectionState.ESTABLISHED;
    }

    public boolean canSend() {
        return isEstablished() && !awaitsFirstMessage;
    }

    public void enter(ConnectionState next, long deadlineNs) {
        state = next;
        stepDeadlineNs = deadlineNs;
        checkBy(deadlineNs);
    }

    public void checkBy(long deadlineNs) {
        timer.wakeBy(deadlineNs);
    }

    public void stopTimer() {
        timer.cancel();
    }

    /** Works out the limits that follow from its agreed depth. */
    public void tune(Tunables tunables) {
        credits.highWater(tunables.highWaterAt(limits.queueDepth()));
        room.limitSends(tunables.concurrentSendsAt(limits.queueDepth()));
    }

    public long keepaliveAtNs(Tunables tunables) {
        long intervalNs = nudges > 0 ? FIRST_NUDGE_NS << (NUDGES - nudges) : tunables.keepaliveNs();
        return intervalNs == 0 ? Long.MAX_VALUE : lastSendNs + intervalNs;
    }

    public long earliestDeadlineNs() {
        return Math.min(
                Math.min(earliestDeadlineNs(uncredited), earliestDeadlineNs(credited)),
                Math.min(earliestDeadlineNs(unreserved), earliestDeadlineNs(active)));
    }

    private static long earliestDeadlineNs(TransmitList<Transmit> list) {
        long earliest = Long.MAX_VALUE;
        for (Transmit transmit = list.first(); transmit != null; transmit = transmit.next()) {
            earliest = Math.min(earliest, transmit.deadlineNs);
        }
        return earliest;
    }

    @Override
    public void declare(HandoverFields fields) {
        if (isEstablished()) {
            fields.markConnection();
        }
        fields.fixed(SLOT, slot);
        fields.fixed(PEER, peer.nid);
        fields.fixed(DIALLED, dialled);
        state = fields.value("state", state);
        peerStamp = fields.value("peerStamp", peerStamp);
        awaitsFirstMessage = fields.value("awaitsFirstMessage", awaitsFirstMessage);
        noopDue = fields.value("noopDue", noopDue);
        nudges = fields.value("nudges", nudges);
        leftOnRequest = fields.value("leftOnRequest", leftOnRequest);
        suspectedDepthLimit = fields.value("suspectedDepthLimit", suspectedDepthLimit);
        lastSendNs = fields.value("lastSendNs", lastSendNs);
        requestsEndAt = fields.value("requestsEndAt", requestsEndAt);
        drainId = fields.value("drainId", drainId);
        lastHeardNs = fields.pausedTime("lastHeardNs", lastHeardNs);
        stepDeadlineNs = fields.pausedTime("stepDeadlineNs", stepDeadlineNs);
        limits = new Limits(
                fields.value("queueDepth", limits.queueDepth()),
                fields.value("maxFragments", limits.maxFragments()),
                fields.value("maxMessageBytes", limits.maxMessageBytes()));
        credits.declare(fields);
        room.declare(fields);
        fields.part("receives", receives);
        transmits.declare(fields, "uncredited", uncredited, this);
        transmits.declare(fields, "credited", credited, this);
        transmits.declare(fields, "unreserved", unreserved, this);
        transmits.declare(fields, "active", active, this);
        transmits.declare(fields, "awaitingFlush", awaitingFlush, this);
    }
}
