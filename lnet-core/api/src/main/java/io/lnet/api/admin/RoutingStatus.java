package io.lnet.api.admin;

import io.lnet.api.config.BufferCounts;
import java.util.List;

/**
 * Whether the node forwards, and its buffers.
 *
 * @param loops each event loop's share of the pools, as the kernel has one for each CPU partition
 */
public record RoutingStatus(boolean enabled, BufferCounts configured, List<Pools> loops) {
    /** The pools of one loop. */
    public record Pools(Credits tiny, Credits small, Credits large) {}
}
