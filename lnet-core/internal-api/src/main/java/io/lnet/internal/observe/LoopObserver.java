package io.lnet.internal.observe;

/** Only its loop calls. It must not block or allocate, and one that throws is not called again. */
public interface LoopObserver {
    /** Called once for each message that has left for its next hop, on the loop of the neighbour that it came from. */
    void forwarded(ForwardedMessage message);

    /** While it is true, payloads that arrive are brought into memory, which makes large ones between tcp nets cost more. */
    default boolean needsPayloads() {
        return false;
    }
}
