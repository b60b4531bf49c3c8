package io.lnet.lnd.o2ib;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.lnd.o2ib.wire.Limits;
import io.lnet.verbs.CmId;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.Teardown;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A lane's connections: their queue pairs, their deadlines, and the one way in which they close and are released. */
final class Connections {
    private static final int MIN_QUEUE_DEPTH = 2;
    private static final int SPARE_SLOTS = 8;

    /** A key may take 10 ms to die, in which 100 Gb/s bring this many MiB. */
    private static final int KEYS_ON_AN_ADAPTER = 128;

    /** After this, destroying the queue pair stands in for a flush that the device never reported. */
    private static final long FLUSH_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(5);

    /** Lustre sends a keepalive within 100 s, so an iWARP initiator that stays silent for this long has gone. */
    private static final long FIRST_MESSAGE_TIMEOUT_NS = TimeUnit.MINUTES.toNanos(5);

    /**
     * Linux's siw sends its MPA reply before it watches the socket, so what comes at once lies unread until more does.
     * NOOPs after 1, 2 and 4 s make it read.
     */
    static final int NUDGES = 3;

    private static final long FIRST_NUDGE_NS = TimeUnit.SECONDS.toNanos(1);

    private final O2ibLane lane;
    private final BitSet usedSlots = new BitSet();
    private @Nullable Connection[] bySlot = new Connection[16];

    /** The receive buffers of the last connection to go, so that a run of failed attempts registers no new memory. */
    Slab spare = Slab.EMPTY;

    Connections(O2ibLane lane) {
        this.lane = lane;
    }

    Connection add(Peer peer, CmId id, boolean dialled) {
        int slot = usedSlots.nextClearBit(0);
        Connection connection = new Connection(slot, peer, id, dialled, lane);
        place(connection);
        id.context(slot + 1L);
        peer.connections.add(connection);
        lane.counters.add(Counter.CONNECTIONS, 1);
        lane.counters.add(Counter.HANDSHAKES, dialled ? 0 : 1);
        return connection;
    }

    void place(Connection connection) {
        if (connection.slot >= bySlot.length) {
            bySlot = Arrays.copyOf(bySlot, 2 * connection.slot);
        }
        usedSlots.set(connection.slot);
        bySlot[connection.slot] = connection;
    }

    /** In every state, closing ones included. */
    List<Connection> all() {
        List<Connection> all = new ArrayList<>();
        for (Connection connection : bySlot) {
            if (connection != null) {
                all.add(connection);
            }
        }
        return all;
    }

    @Nullable
    Connection at(int slot) {
        return slot >= 0 && slot < bySlot.length ? bySlot[slot] : null;
    }

    @Nullable
    Connection of(CmId id) {
        Connection connection = at((int) id.context() - 1);
        return connection != null && connection.id.equals(id) ? connection : null;
    }

    boolean isEmpty() {
        return usedSlots.isEmpty();
    }

    /** Creates the queue pair, as deep as the device allows, and posts its receives. */
    void createQueuePair(Connection connection, int wantedDepth, int maxFragments) throws IOException {
        int depth = Math.min(wantedDepth, lane.ni.adapter.depthLimit());
        while (connection.id.getQp() == null) {
            try {
                createAtDepth(connection, depth);
            } catch (ErrnoException e) {
                depth = depthAfterRefusal(connection, depth, e.errno());
            }
        }
        connection.limits = Limits.of(depth, maxFragments);
        int count = ReceiveBuffers.countFor(depth);
        connection.receives = new ReceiveBuffers(takeSlab(ReceiveBuffers.offset(count)), count);
        for (int buffer = 0; buffer < count; buffer++) {
            int result = lane.receiver.post(connection, buffer);
            if (result < 0) {
                throw new ErrnoException("post a receive", -result);
            }
        }
    }

    private Slab takeSlab(long bytes) throws ErrnoException {
        Slab slab = spare;
        if (slab.memory().byteSize() == bytes) {
            spare = Slab.EMPTY;
            return slab;
        }
        try {
            return lane.memory.allocate(bytes);
        } catch (OutOfMemoryError e) {
            throw new ErrnoException("allocate receive buffers", Errno.ENOMEM);
        }
    }

    void freeSpare() {
        lane.memory.free(spare);
        spare = Slab.EMPTY;
    }

    /** Replaces a queue pair that the device has refused after it was asked for. */
    void recreateQueuePair(Connection connection, int errno) throws IOException {
        int depth = depthAfterRefusal(connection, connection.limits.queueDepth(), errno);
        connection.id.destroyQP();
        lane.memory.free(connection.receives.slab);
        connection.receives = ReceiveBuffers.NONE;
        createQueuePair(connection, depth, connection.limits.maxFragments());
    }

    /** A limit of the device holds for every later connection, but a shortage of memory may pass. */
    private int depthAfterRefusal(Connection connection, int depth, int errno) throws ErrnoException {
        if (depth <= MIN_QUEUE_DEPTH || (errno != Errno.EINVAL && errno != Errno.ENOMEM)) {
            throw new ErrnoException("create a queue pair", errno);
        }
        int lower = Math.max(MIN_QUEUE_DEPTH, depth * 3 / 4);
        connection.suspectedDepthLimit = errno == Errno.EINVAL ? lower : Integer.MAX_VALUE;
        lane.counters.add(Counter.DEPTH_REDUCTIONS, 1);
        lane.handshakeLog.warn(
                "the device refuses a queue depth of {} for {} ({}); trying {}",
                depth,
                connection.peer.nid,
                Errno.describe(errno),
                lower);
        return lower;
    }

    /** There is a slot for a write with each SEND, and besides them for one transfer of the most fragments. */
    private void createAtDepth(Connection connection, int depth) throws IOException {
        Adapter adapter = lane.ni.adapter;
        int usualSlots = 2 * lane.tunables.concurrentSendsAt(depth);
        connection.maxSlots = Math.min(
                usualSlots + Frame.MAX_FRAGMENTS, adapter.device.attributes().maxQueueDepth());
        connection.maxKeys = Math.max(2 * depth, adapter.device.countsPlacedBytes() ? 0 : KEYS_ON_AN_ADAPTER);
        QpInitAttr attributes = new QpInitAttr(
                        lane.completions, connection.maxSlots, ReceiveBuffers.countFor(depth), connection.maxKeys)
                .usually(usualSlots + SPARE_SLOTS, 2 * depth);
        attributes.cap().setMax_inline_data(Transmit.FRAME_BYTES);
        connection.id.createQP(adapter.domain, attributes);
    }

    void onTimer(Connection connection) {
        long nowNs = lane.loop.nowNs();
        switch (connection.state) {
            case ESTABLISHED -> checkEstablished(connection, nowNs);
            case CLOSING -> checkClosing(connection, nowNs);
            case RESOLVING_ADDRESS, RESOLVING_ROUTE -> checkHandshake(connection, nowNs, Errno.ETIMEDOUT);
            case ACTIVE_CONNECT, PASSIVE_WAIT -> checkHandshake(connection, nowNs, Errno.ENETDOWN);
            case LISTENING, DISCONNECTED -> {}
        }
    }

    private void checkHandshake(Connection connection, long nowNs, int errno) {
        if (nowNs < connection.stepDeadlineNs) {
            connection.checkBy(connection.stepDeadlineNs);
        } else {
            lane.counters.add(Counter.TIMEOUTS, 1);
            lane.handshakes.fail(connection, errno, "no answer in state " + connection.state);
        }
    }

    private void checkEstablished(Connection connection, long nowNs) {
        long deadlineNs = connection.earliestDeadlineNs();
        if (deadlineNs <= nowNs) {
            lane.counters.add(Counter.TIMEOUTS, 1);
            abort(connection, Errno.ETIMEDOUT, "a message is overdue, with " + connection.credits + " credits in hand");
            return;
        }
        connection.checkBy(deadlineNs);
        if (connection.awaitsFirstMessage) {
            checkSilent(connection, nowNs);
            return;
        }
        if (keepaliveAtNs(connection) <= nowNs) {
            connection.lastSendNs = nowNs;
            connection.noopDue = true;
            connection.nudges = Math.max(connection.nudges - 1, 0);
            lane.sender.wake(connection);
        }
        connection.checkBy(keepaliveAtNs(connection));
    }

    private void checkSilent(Connection connection, long nowNs) {
        long giveUpNs = connection.stepDeadlineNs + FIRST_MESSAGE_TIMEOUT_NS;
        if (nowNs < connection.stepDeadlineNs) {
            connection.checkBy(connection.stepDeadlineNs);
        } else if (nowNs < giveUpNs) {
            connection.checkBy(giveUpNs);
            lane.peers.review(connection.peer);
        } else {
            lane.counters.add(Counter.TIMEOUTS, 1);
            lane.handshakeLog.warn("closing a connection on which {} has never sent", connection.peer.nid);
            close(connection, 0);
        }
    }

    long keepaliveAtNs(Connection connection) {
        long intervalNs =
                connection.nudges > 0 ? FIRST_NUDGE_NS << (NUDGES - connection.nudges) : lane.tunables.keepaliveNs();
        return intervalNs == 0 ? Long.MAX_VALUE : connection.lastSendNs + intervalNs;
    }

    private void checkClosing(Connection connection, long nowNs) {
        boolean flushOverdue = connection.stepDeadlineNs <= nowNs;
        for (Transmit transmit : connection.active.toList()) {
            if (flushOverdue || transmit.deadlineNs <= nowNs) {
                timeOut(transmit);
            }
        }
        if (flushOverdue) {
            lane.counters.add(Counter.OVERDUE_FLUSHES, 1);
            lane.log.warn("the device did not flush the connection to {}; destroying it", connection.peer.nid);
            release(connection);
        } else {
            connection.checkBy(Math.min(connection.stepDeadlineNs, connection.earliestDeadlineNs()));
        }
    }

    void workFailed(Connection connection, String work, int status) {
        if (connection.isEstablished()) {
            lane.counters.add(Counter.FAILED_COMPLETIONS, 1);
            abort(connection, Errno.EIO, "a " + work + " completed with status " + status);
        }
    }

    /** Closes an established connection for a fault, with one log line. */
    void abort(Connection connection, int errno, @Nullable String cause) {
        if (connection.isEstablished()) {
            lane.log.warn("closing the connection to {}: {} [{}]", connection.peer.nid, cause, Errno.describe(errno));
            close(connection, errno);
        }
    }

    /** Ends the messages of an established connection at once, and closes it without blame. */
    void abandon(Connection connection) {
        lane.log.warn(
                "closing the connection to {}: it has stalled, and others need the buffers that it holds",
                connection.peer.nid);
        for (TransmitList list :
                List.of(connection.active, connection.uncredited, connection.credited, connection.unreserved)) {
            lane.transmits.failAll(list, Errno.ECANCELED, HealthStatus.NONE);
        }
        close(connection, 0);
    }

    /** Closes an established connection without blame, and hands back the sends that cannot have arrived. */
    void disconnect(Connection connection, String cause) {
        lane.log.warn("closing the connection to {}: {}", connection.peer.nid, cause);
        for (Transmit transmit : connection.active.toList()) {
            if (transmit.type == FrameType.PUT_REQ) {
                lane.transmits.fail(transmit, Errno.ENETRESET, HealthStatus.NONE);
            }
        }
        for (TransmitList list : List.of(connection.uncredited, connection.credited, connection.unreserved)) {
            lane.transmits.failAll(list, Errno.ENETRESET, HealthStatus.NONE);
        }
        connection.leftOnRequest = true;
        close(connection, 0);
    }

    /** Closes a connection if it is established. ETIMEDOUT decides how its messages end, and 0 is an orderly close. */
    void close(Connection connection, int errno) {
        if (!connection.isEstablished()) {
            return;
        }
        connection.enter(ConnectionState.CLOSING, lane.loop.nowNs() + FLUSH_TIMEOUT_NS);
        connection.peer.connections.remove(connection);
        Teardown.attempt("disconnect", connection.id::disconnect);
        connection.drainId = lane.ids.next(WorkIds.DRAIN, connection.slot);
        connection.queuePair().drain(connection.drainId);

        boolean timedOut = errno == Errno.ETIMEDOUT;
        for (Transmit transmit : connection.active.toList()) {
            if (timedOut) {
                timeOut(transmit);
            } else {
                cutShort(transmit);
            }
        }
        HealthStatus ofQueued = timedOut ? HealthStatus.LOCAL_TIMEOUT : HealthStatus.LOCAL_ERROR;
        lane.transmits.failAll(connection.uncredited, Errno.ECONNABORTED, ofQueued);
        lane.transmits.failAll(connection.credited, Errno.ECONNABORTED, ofQueued);
        lane.transmits.failAll(connection.unreserved, Errno.ECONNABORTED, ofQueued);
        lane.peers.disconnected(connection.peer, errno);
    }

    private void timeOut(Transmit transmit) {
        HealthStatus blame = HealthStatus.LOCAL_TIMEOUT;
        if (transmit.isSending()) {
            blame = HealthStatus.NETWORK_TIMEOUT;
        } else if (transmit.awaitsAnswer()) {
            blame = HealthStatus.REMOTE_TIMEOUT;
        }
        lane.transmits.fail(transmit, Errno.ECONNABORTED, blame);
    }

    /** No answer can come now. An incomplete SEND or revocation is left to its completion, which tells how it went. */
    private void cutShort(Transmit transmit) {
        if (!transmit.isSending() && !transmit.awaitsKeyWork()) {
            lane.transmits.fail(transmit, Errno.ECONNABORTED, HealthStatus.NONE);
        }
    }

    /** Returns whether the completion matched. */
    boolean drained(long workId) {
        Connection connection = at(WorkIds.index(workId));
        if (connection == null || connection.drainId != workId) {
            return false;
        }
        for (Transmit transmit : connection.active.toList()) {
            if (transmit.isSending()) {
                lane.transmits.fail(transmit, Errno.EIO, HealthStatus.REMOTE_DROPPED);
            } else {
                lane.transmits.fail(transmit, Errno.ECONNABORTED, HealthStatus.NONE);
            }
        }
        release(connection);
        return true;
    }

    /** Releases a connection that was never established, or whose messages have all ended. */
    void release(Connection connection) {
        Teardown.destroy(connection.id);
        forget(connection);
    }

    /** Like {@link #release}, for a connection whose id is already destroyed. */
    void forget(Connection connection) {
        lane.counters.add(Counter.HANDSHAKES, connection.state == ConnectionState.PASSIVE_WAIT ? -1 : 0);
        connection.state = ConnectionState.DISCONNECTED;
        connection.stopTimer();
        connection.peer.connections.remove(connection);
        lane.transmits.flushed(connection);
        freeSpare();
        spare = connection.receives.slab;
        if (!connection.id.isQuiet()) {
            // Freeing it ends the device's access, and using it again would not.
            freeSpare();
        }
        bySlot[connection.slot] = null;
        usedSlots.clear(connection.slot);
        lane.counters.add(Counter.CONNECTIONS, -1);
        lane.finishClosing();
    }
}
