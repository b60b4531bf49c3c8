package io.lnet.internal.admin;

import io.lnet.internal.config.BufferCounts;
import java.util.List;

/**
 * Whether the node forwards, and its buffers.
 *
 * @param loops the pools split evenly among the event loops, as the kernel shows each CPU partition's. All loops draw on the whole
 */
public record RoutingStatus(boolean enabled, BufferCounts configured, List<Pools> loops, Waiting waiting) {
    /** The messages that wait for a buffer of each pool, because it is empty or their destination has its share. */
    public record Waiting(int tiny, int small, int large) {}

    /** The pools of one loop. */
    public record Pools(Credits tiny, Credits small, Credits large) {}
}
