package io.lnet.lnd.o2ib.connect;

import io.lnet.api.Errno;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.transfer.SendQueue;
import java.util.concurrent.TimeUnit;

/** What a connection's timer does in each state. */
public record Timeouts(LaneContext context, Closer closer, SendQueue sendQueue, Peers peers, Handshakes handshakes) {
    /** Lustre sends a keepalive within 100 s, so an iWARP initiator that stays silent for this long has gone. */
    private static final long FIRST_MESSAGE_TIMEOUT_NS = TimeUnit.MINUTES.toNanos(5);

    public void onTimer(Connection connection) {
        long nowNs = context.nowNs();
        switch (connection.state) {
            case ESTABLISHED -> checkEstablished(connection, nowNs);
            case CLOSING -> closer.checkClosing(connection, nowNs);
            case RESOLVING_ADDRESS, RESOLVING_ROUTE -> checkHandshake(connection, nowNs, Errno.ETIMEDOUT);
            case ACTIVE_CONNECT, PASSIVE_WAIT -> checkHandshake(connection, nowNs, Errno.ENETDOWN);
            case LISTENING, DISCONNECTED -> {}
        }
    }

    private void checkHandshake(Connection connection, long nowNs, int errno) {
        if (nowNs < connection.stepDeadlineNs) {
            connection.checkBy(connection.stepDeadlineNs);
        } else {
            context.count(Counter.TIMEOUTS, 1);
            handshakes.fail(connection, errno, "no answer in state " + connection.state);
        }
    }

    private void checkEstablished(Connection connection, long nowNs) {
        long deadlineNs = connection.earliestDeadlineNs();
        if (deadlineNs <= nowNs) {
            context.count(Counter.TIMEOUTS, 1);
            closer.abort(
                    connection,
                    Errno.ETIMEDOUT,
                    "a message is overdue, with " + connection.credits.inHand() + " credits in hand");
            return;
        }
        connection.checkBy(deadlineNs);
        if (connection.awaitsFirstMessage) {
            checkSilent(connection, nowNs);
            return;
        }
        if (connection.keepaliveAtNs(context.tunables()) <= nowNs) {
            connection.lastSendNs = nowNs;
            connection.noopDue = true;
            connection.nudges = Math.max(connection.nudges - 1, 0);
            sendQueue.wake(connection);
        }
        connection.checkBy(connection.keepaliveAtNs(context.tunables()));
    }

    private void checkSilent(Connection connection, long nowNs) {
        long giveUpNs = connection.stepDeadlineNs + FIRST_MESSAGE_TIMEOUT_NS;
        if (nowNs < connection.stepDeadlineNs) {
            connection.checkBy(connection.stepDeadlineNs);
        } else if (nowNs < giveUpNs) {
            connection.checkBy(giveUpNs);
            peers.review(connection.peer);
        } else {
            context.count(Counter.TIMEOUTS, 1);
            context.handshakeLog().warn("closing a connection on which {} has never sent", connection.peer.nid);
            closer.close(connection, 0);
        }
    }
}
