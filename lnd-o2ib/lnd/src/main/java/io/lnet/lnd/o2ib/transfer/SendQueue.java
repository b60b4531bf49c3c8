package io.lnet.lnd.o2ib.transfer;

import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Transmit;
import io.lnet.lnd.o2ib.state.LaneContext;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** Queues transmits on their connections, and has each connection served once at the end of the loop's batch. */
public final class SendQueue {
    private final LaneContext context;
    private final Consumer<Connection> serve;
    private final Queue<Connection> woken = new ArrayDeque<>();
    private final Runnable flush = this::flush;

    public SendQueue(LaneContext context, Consumer<Connection> serve) {
        this.context = context;
        this.serve = serve;
    }

    /** Queues the transmit on an established connection, and starts its deadline. */
    public void queue(Connection connection, Transmit transmit) {
        adopt(connection, transmit);
        switch (transmit.type) {
            case PUT_REQ, GET_REQ -> connection.unreserved.add(transmit);
            case IMMEDIATE -> connection.credited.add(transmit);
            default -> connection.uncredited.add(transmit);
        }
        wake(connection);
    }

    void adopt(Connection connection, Transmit transmit) {
        transmit.connection = connection;
        transmit.queuedNs = context.nowNs();
        transmit.deadlineNs = context.nowNs() + context.tunables().timeoutNs();
        connection.checkBy(transmit.deadlineNs);
    }

    /** Posting waits for the end of the loop's batch, so that an answer made in it carries the credits, not a NOOP. */
    public void wake(Connection connection) {
        if (!connection.woken) {
            connection.woken = true;
            if (woken.isEmpty()) {
                context.loop().defer(flush);
            }
            woken.add(connection);
        }
    }

    private void flush() {
        for (Connection connection = woken.poll(); connection != null; connection = woken.poll()) {
            connection.woken = false;
            serve.accept(connection);
        }
    }

    /** Makes a flush that is already deferred do nothing. */
    public void stop() {
        woken.clear();
    }
}
