package io.lnet.router.table;

import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.MessageCounts;
import io.lnet.internal.admin.Traffic;

/** Counts an interface's messages by type. One loop writes it. */
public final class TrafficCounter {
    private static final int TYPES = MessageType.values().length;
    private static final int SENT = 0;
    private static final int RECEIVED = TYPES;
    private static final int DROPPED = 2 * TYPES;

    private final long[] counts = new long[3 * TYPES];
    private long sentBytes;
    private long receivedBytes;

    public void sent(MessageType type, int bytes) {
        sentBytes += bytes;
        counts[SENT + type.code()]++;
    }

    public void received(MessageType type, int bytes) {
        receivedBytes += bytes;
        counts[RECEIVED + type.code()]++;
    }

    public void dropped(MessageType type) {
        counts[DROPPED + type.code()]++;
    }

    public void add(TrafficCounter other) {
        sentBytes += other.sentBytes;
        receivedBytes += other.receivedBytes;
        for (int i = 0; i < counts.length; i++) {
            counts[i] += other.counts[i];
        }
    }

    public Traffic snapshot() {
        return new Traffic(byType(SENT), byType(RECEIVED), byType(DROPPED), sentBytes, receivedBytes);
    }

    private MessageCounts byType(int base) {
        return new MessageCounts(
                counts[base + MessageType.PUT.code()],
                counts[base + MessageType.GET.code()],
                counts[base + MessageType.REPLY.code()],
                counts[base + MessageType.ACK.code()]);
    }
}
