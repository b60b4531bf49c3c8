package io.lnet.lnd.o2ib.connection;

import io.lnet.api.Errno;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.verbs.Teardown;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The one way in which a lane's connections close and are released. */
public record Closer(
        LaneContext context,
        Connections connections,
        QueuePairs queuePairs,
        Transmits transmits,
        ObjIntConsumer<Peer> onClosed,
        Runnable onReleased) {
    /** After this, destroying the queue pair stands in for a flush that the device never reported. */
    private static final long FLUSH_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(5);

    public void workFailed(Connection connection, String work, int status) {
        if (connection.isEstablished()) {
            context.count(Counter.FAILED_COMPLETIONS, 1);
            abort(connection, Errno.EIO, "a " + work + " completed with status " + status);
        }
    }

    /** Closes an established connection for a fault, with one log line. */
    public void abort(Connection connection, int errno, @Nullable String cause) {
        if (connection.isEstablished()) {
            context.log()
                    .warn("closing the connection to {}: {} [{}]", connection.peer.nid, cause, Errno.describe(errno));
            close(connection, errno);
        }
    }

    /** Ends the messages of an established connection at once, and closes it without blame. */
    public void abandon(Connection connection) {
        context.log()
                .warn(
                        "closing the connection to {}: it has stalled, and others need the buffers that it holds",
                        connection.peer.nid);
        for (TransmitList<Transmit> list :
                List.of(connection.active, connection.uncredited, connection.credited, connection.unreserved)) {
            transmits.failAll(list, Errno.ECANCELED, HealthStatus.NONE);
        }
        close(connection, 0);
    }

    /** Closes an established connection without blame, and hands back the sends that cannot have arrived. */
    public void disconnect(Connection connection, String cause) {
        context.log().warn("closing the connection to {}: {}", connection.peer.nid, cause);
        for (Transmit transmit : connection.active) {
            if (transmit.type == FrameType.PUT_REQ) {
                transmits.fail(transmit, Errno.ENETRESET, HealthStatus.NONE);
            }
        }
        for (TransmitList<Transmit> list : List.of(connection.uncredited, connection.credited, connection.unreserved)) {
            transmits.failAll(list, Errno.ENETRESET, HealthStatus.NONE);
        }
        connection.leftOnRequest = true;
        close(connection, 0);
    }

    /** Closes a connection if it is established. ETIMEDOUT decides how its messages end, and 0 is an orderly close. */
    public void close(Connection connection, int errno) {
        if (!connection.isEstablished()) {
            return;
        }
        connection.enter(ConnectionState.CLOSING, context.nowNs() + FLUSH_TIMEOUT_NS);
        connection.peer.connections.remove(connection);
        Teardown.attempt("disconnect", connection.id::disconnect);
        connection.drainId = context.ids().next(WorkIds.DRAIN, connection.slot);
        connection.queuePair().drain(connection.drainId);

        boolean timedOut = errno == Errno.ETIMEDOUT;
        for (Transmit transmit : connection.active) {
            if (timedOut) {
                timeOut(transmit);
            } else {
                cutShort(transmit);
            }
        }
        HealthStatus ofQueued = timedOut ? HealthStatus.LOCAL_TIMEOUT : HealthStatus.LOCAL_ERROR;
        transmits.failAll(connection.uncredited, Errno.ECONNABORTED, ofQueued);
        transmits.failAll(connection.credited, Errno.ECONNABORTED, ofQueued);
        transmits.failAll(connection.unreserved, Errno.ECONNABORTED, ofQueued);
        onClosed.accept(connection.peer, errno);
    }

    private void timeOut(Transmit transmit) {
        HealthStatus blame = HealthStatus.LOCAL_TIMEOUT;
        if (transmit.isSending()) {
            blame = HealthStatus.NETWORK_TIMEOUT;
        } else if (transmit.awaitsAnswer()) {
            blame = HealthStatus.REMOTE_TIMEOUT;
        }
        transmits.fail(transmit, Errno.ECONNABORTED, blame);
    }

    /** No answer can come now. An incomplete SEND or revocation is left to its completion, which tells how it went. */
    private void cutShort(Transmit transmit) {
        if (!transmit.isSending() && !transmit.awaitsKeyWork()) {
            transmits.fail(transmit, Errno.ECONNABORTED, HealthStatus.NONE);
        }
    }

    /** Returns whether the completion matched. */
    public boolean drained(long workId) {
        Connection connection = connections.at(WorkIds.index(workId));
        if (connection == null || connection.drainId != workId) {
            return false;
        }
        for (Transmit transmit : connection.active) {
            if (transmit.isSending()) {
                transmits.fail(transmit, Errno.EIO, HealthStatus.REMOTE_DROPPED);
            } else {
                transmits.fail(transmit, Errno.ECONNABORTED, HealthStatus.NONE);
            }
        }
        release(connection);
        return true;
    }

    /** Ends what is overdue on a connection that is closing. */
    public void checkClosing(Connection connection, long nowNs) {
        boolean flushOverdue = connection.stepDeadlineNs <= nowNs;
        for (Transmit transmit : connection.active) {
            if (flushOverdue || transmit.deadlineNs <= nowNs) {
                timeOut(transmit);
            }
        }
        if (flushOverdue) {
            context.count(Counter.OVERDUE_FLUSHES, 1);
            context.log().warn("the device did not flush the connection to {}; destroying it", connection.peer.nid);
            release(connection);
        } else {
            connection.checkBy(Math.min(connection.stepDeadlineNs, connection.earliestDeadlineNs()));
        }
    }

    /** Releases a connection that was never established, or whose messages have all ended. */
    public void release(Connection connection) {
        Teardown.destroy(connection.id);
        forget(connection);
    }

    /** Like {@link #release}, for a connection whose id is already destroyed. */
    public void forget(Connection connection) {
        context.count(Counter.HANDSHAKES, connection.state == ConnectionState.PASSIVE_WAIT ? -1 : 0);
        connection.state = ConnectionState.DISCONNECTED;
        connection.stopTimer();
        connection.peer.connections.remove(connection);
        transmits.flushed(connection);
        queuePairs.reclaim(connection);
        connections.remove(connection);
        onReleased.run();
    }

    /** A bug costs the connection that met it, and the rest of the batch goes on. */
    public void survive(Throwable bug, @Nullable Connection connection) {
        context.host().survived(bug);
        try {
            if (connection != null) {
                abort(connection, Errno.EIO, "the LND threw " + bug);
            }
        } catch (RuntimeException | Error another) {
            context.host().survived(another);
        }
    }
}
