package io.lnet.api.admin;

import io.lnet.api.config.BufferCounts;
import java.util.List;

/**
 * Whether the node forwards, and its buffers.
 *
 * @param loops the pools split evenly among the event loops, as the kernel shows each CPU partition's. All loops draw on the whole
 */
public record RoutingStatus(boolean enabled, BufferCounts configured, List<Pools> loops) {
    /** The pools of one loop. */
    public record Pools(Credits tiny, Credits small, Credits large) {}
}
