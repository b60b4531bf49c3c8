package io.lnet.internal.admin;

/** What passed through one local or peer NI. */
public record Traffic(MessageCounts sent, MessageCounts received, MessageCounts dropped) {}
