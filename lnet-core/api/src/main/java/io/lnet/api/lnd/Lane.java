package io.lnet.api.lnd;

import io.lnet.api.Nid;
import io.lnet.api.io.PathSignals;
import io.lnet.api.message.Message;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An NI's connections on one loop, and the only thread that may call. The router calls from its own tasks, never from
 * inside a {@link LaneHost} method, so a lane is not re-entered.
 */
@ConsumerType
public interface Lane extends Inheritable {
    /**
     * Sends to {@link Message#neighbour}, dialling if need be, and calls {@link LaneHost#sent} exactly once, possibly
     * before it returns. The router gives it a header with a large NID only if its net type {@linkplain
     * io.lnet.api.NetType#carriesLargeNids carries them}. If this neighbour cannot take one, the send ends with
     * EAFNOSUPPORT and nobody blamed, which the router counts as a drop for that reason.
     */
    void send(Message message);

    /**
     * Offers frames that a lane of the same net type has read. If it can write them to a socket now and as they are, the lane does so
     * once, and calls {@link LaneHost#burstWritten(Burst, StreamSocket, int)} before it returns. The router sends the rest one by one.
     */
    default void offer(Burst burst) {}

    /** Whether it can send a payload that is in a {@linkplain Message#pipe pipe}. */
    default boolean takesPipes() {
        return false;
    }

    /**
     * An arrival that was waiting now has its memory, or is discarded. The lane calls {@link LaneHost#received} exactly
     * once, with an error if the connection has closed meanwhile.
     */
    void resume(Message message);

    /**
     * A number that changes whenever the neighbour has taken more of the messages that were sent to it and have not ended.
     * The router compares it between calls, to tell a slow neighbour from one that has stalled. It sees the end of each
     * message by itself, which is enough where none takes more than a tenth of a second.
     */
    default long sendProgress(Nid neighbour) {
        return 0;
    }

    /** Like {@link #sendProgress}, for the payloads that are arriving from the neighbour. */
    default long receiveProgress(Nid neighbour) {
        return 0;
    }

    /** Adds how its connections and dials to the neighbour are doing. The router asks five times a second at most. */
    default void addPathSignals(Nid neighbour, PathSignals signals) {}

    /**
     * Hands back the sends to the neighbour of which nothing has left, because the path is bad. Before it returns, the lane
     * ends each of them with EAGAIN and nobody blamed. Its connections and dials go on.
     */
    default void recall(Nid neighbour) {}

    /**
     * Closes the connections to the neighbour, and logs the cause. A send that cannot have arrived ends with ENETRESET and
     * nobody blamed, and the router sends it again.
     */
    default void disconnect(Nid neighbour, String cause) {}

    /**
     * Gives up a neighbour that has stalled, because others need its buffers. Before it returns, the lane ends each send to
     * it, and each arrival from it that is not waiting, with ECANCELED and nobody blamed. It may close connections to do so.
     * Those that it does not end keep their buffers until their timeout.
     */
    default void abandon(Nid neighbour) {}

    /**
     * Closes every connection and ends every message that it has, then runs the task on this loop; that may take until
     * its device has flushed, but never depends on a peer. No other call follows, and the router itself ends the arrivals
     * that are still waiting.
     */
    void close(Runnable whenClosed);
}
