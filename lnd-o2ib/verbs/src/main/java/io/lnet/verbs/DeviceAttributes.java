package io.lnet.verbs;

/**
 * What a device is and what it can hold.
 *
 * @param name such as {@code mlx5_0}
 * @param iwarp whether it speaks iWARP, where an accepted connection sends nothing until its initiator has sent
 * @param maxQueueDepth the most sends, and the most receives, of one queue pair; a device may still refuse fewer
 * @param numaNode the node that it is attached to, or -1 if unknown
 */
public record DeviceAttributes(String name, boolean iwarp, int maxQueueDepth, int numaNode) {}
