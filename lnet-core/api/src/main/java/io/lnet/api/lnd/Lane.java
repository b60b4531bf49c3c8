package io.lnet.api.lnd;

import io.lnet.api.message.Message;

/**
 * An NI's connections on one loop, and the only thread that may call. The router calls from its own tasks, never from
 * inside a {@link LaneHost} method, so a lane is not re-entered.
 */
public interface Lane extends Inheritable {
    /**
     * Sends to {@link Message#neighbour}, dialling if need be, and calls {@link LaneHost#sent} exactly once, possibly
     * before it returns. The router gives it a header with a large NID only if its net type {@linkplain
     * io.lnet.api.NetType#carriesLargeNids carries them}. If this neighbour cannot take one, the send ends with
     * EAFNOSUPPORT and nobody blamed, which the router counts as a drop for that reason.
     */
    void send(Message message);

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
     * Closes every connection and ends every message that it has, then runs the task on this loop; that may take until
     * its device has flushed, but never depends on a peer. No other call follows, and the router itself ends the arrivals
     * that are still waiting.
     */
    void close(Runnable whenClosed);
}
