package io.lnet.verbs;

/** Hears of the ids on one channel, on that channel's loop and in order. Nothing is heard of a destroyed id. */
public interface EventHandler {
    /** The event is already acknowledged, and may be kept. */
    void onCmEvent(CmEvent event);

    /** An event of the id's queue pair, such as COMM_EST. */
    void onQueuePairEvent(CmId id, AsyncEvent event);
}
