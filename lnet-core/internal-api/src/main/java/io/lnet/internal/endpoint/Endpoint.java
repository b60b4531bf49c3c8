package io.lnet.internal.endpoint;

import io.lnet.api.Nid;
import io.lnet.api.memory.Memory;

/**
 * Lets local code send and serve PUTs and GETs. Any thread may call. A buffer belongs to LNet from the call until its
 * completion, which comes exactly once, on a loop; once the node has stopped it comes at once, with ESHUTDOWN.
 */
public interface Endpoint {
    /** Where buffers come from. */
    Memory memory();

    /**
     * Sends up to 1 MiB.
     *
     * @param acknowledged whether to complete on the target's ACK, with the length that it kept, rather than when the first
     *     hop has taken the message
     */
    void put(Target target, long headerData, Buffer payload, boolean acknowledged, Completion completion);

    /** Reads up to 1 MiB, and completes with the length of the reply. */
    void get(Target target, Buffer sink, Completion completion);

    /** Whether two NIDs are known to belong to one node. */
    boolean isSameNode(Nid one, Nid other);

    /**
     * Serves a portal from 1 to 63.
     *
     * @return stops serving; requests already matched still finish
     * @throws IllegalStateException if it is served already
     */
    Runnable serve(int portal, PortalHandler handler);
}
