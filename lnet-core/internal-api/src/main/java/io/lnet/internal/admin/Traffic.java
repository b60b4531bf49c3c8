package io.lnet.internal.admin;

/** What passed through one local or peer NI. The bytes are payload. */
public record Traffic(
        MessageCounts sent, MessageCounts received, MessageCounts dropped, long sentBytes, long receivedBytes) {}
