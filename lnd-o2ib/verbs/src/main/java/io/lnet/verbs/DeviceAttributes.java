package io.lnet.verbs;

/**
 * What a device is and what it can hold.
 *
 * @param name such as {@code mlx5_0}
 * @param iwarp whether it speaks iWARP, where an accepted connection sends nothing until its initiator has sent
 * @param maxQueueDepth the most sends, and the most receives, of one queue pair; a device may still refuse fewer
 */
public record DeviceAttributes(String name, boolean iwarp, int maxQueueDepth) {}
