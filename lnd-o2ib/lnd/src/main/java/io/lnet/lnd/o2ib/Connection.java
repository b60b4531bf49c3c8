package io.lnet.lnd.o2ib;

import io.lnet.api.io.Timer;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.verbs.CmId;
import io.lnet.verbs.QueuePair;
import java.util.Objects;

/** One queue pair to a peer, from its first handshake step to its release. It is plain data. */
final class Connection {
    final int slot;
    final Peer peer;
    final CmId id;
    final boolean dialled;

    /** Answers and completions, which cost no credit and go first. */
    final TransmitList uncredited = new TransmitList();

    /** Requests that wait for a credit. */
    final TransmitList credited = new TransmitList();

    /** Requests that first need a receive set aside for their answer. */
    final TransmitList unreserved = new TransmitList();

    /** Posted, and not yet ended. */
    final TransmitList active = new TransmitList();

    /** Ended, with memory that the device may still touch. */
    final TransmitList awaitingFlush = new TransmitList();

    ConnectionState state;
    ReceiveBuffers receives = ReceiveBuffers.NONE;
    long peerStamp;

    /** Proposed until the connection is established, and then agreed. */
    Limits limits = Limits.UNKNOWN;

    /** Requests that may be sent. */
    int credits;

    /** Credits owed to the peer. */
    int outstanding;

    /** Receives that may yet be set aside for answers. */
    int reserved;

    /** Requests that the peer may send. */
    int peerCredits;

    int highWater;
    int maxSends;
    int sends;
    int noops;
    int maxSlots;

    /** Places in the send queue that incomplete SENDs and their WRITEs hold. */
    int slots;

    int maxKeys;
    int keys;

    /** An accepted iWARP connection sends nothing until its initiator has. */
    boolean awaitsFirstMessage;

    /** A NOOP must go even with no credits to return, unless another message does. */
    boolean noopDue;

    /** How many more times a dialled iWARP connection may prod a peer that has not yet sent anything. */
    int nudges;

    /** It is on its sender's list of connections to look at. */
    boolean woken;

    /** The router had it closed. A handover forgets this, which only changes how its flushed sends end. */
    boolean leftOnRequest;

    /** It is the device's only if the connection comes about, since a request that was given up draws the same error. */
    int suspectedDepthLimit = Integer.MAX_VALUE;

    long lastSendNs;
    long lastHeardNs;

    /** The bytes of the SENDs that have completed since its path was last asked about, and how long the latest bare one took. */
    long completedBytes;

    long lastSendTookNs;

    /** Where in the outgoing stream the latest request or payload ends, if the device counts bytes. */
    long requestsEndAt;

    /** When the handshake step or the flush in progress is overdue. */
    long stepDeadlineNs;

    long drainId = WorkIds.NONE;

    private final Timer timer;
    private long timerAtNs = Long.MAX_VALUE;

    Connection(int slot, Peer peer, CmId id, boolean dialled, O2ibLane lane) {
        this.slot = slot;
        this.peer = peer;
        this.id = id;
        this.dialled = dialled;
        state = dialled ? ConnectionState.RESOLVING_ADDRESS : ConnectionState.PASSIVE_WAIT;
        timer = lane.loop.newTimer(() -> {
            timerAtNs = Long.MAX_VALUE;
            lane.connections.onTimer(this);
        });
    }

    QueuePair queuePair() {
        return Objects.requireNonNull(id.getQp());
    }

    boolean isEstablished() {
        return state == ConnectionState.ESTABLISHED;
    }

    boolean canSend() {
        return isEstablished() && !awaitsFirstMessage;
    }

    /** Makes the timer fire no later than that. It is never moved back, so most messages do not touch it. */
    void checkBy(long deadlineNs) {
        if (deadlineNs < timerAtNs) {
            timerAtNs = deadlineNs;
            timer.scheduleAt(deadlineNs);
        }
    }

    void enter(ConnectionState next, long deadlineNs) {
        state = next;
        stepDeadlineNs = deadlineNs;
        checkBy(deadlineNs);
    }

    void stopTimer() {
        timerAtNs = Long.MAX_VALUE;
        timer.cancel();
    }

    long earliestDeadlineNs() {
        return Math.min(
                Math.min(uncredited.earliestDeadlineNs(), credited.earliestDeadlineNs()),
                Math.min(unreserved.earliestDeadlineNs(), active.earliestDeadlineNs()));
    }
}
