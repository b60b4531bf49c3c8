package io.lnet.verbs;

/** Hears of the ids on one channel, on that channel's loop and in order. Nothing is heard of a destroyed id. */
public interface EventHandler {
    /** The event is already acknowledged, and may be kept. */
    void onCmEvent(CmEvent event);

    /** An event of the id's queue pair, such as COMM_EST. */
    void onQueuePairEvent(CmId id, AsyncEvent event);

    /**
     * The device could not make the id's queue pair, and any connect or accept is undone. The handler destroys the queue
     * pair, and may then try another. None of its work completes before that.
     */
    void onQueuePairRefused(CmId id, int errno);
}
