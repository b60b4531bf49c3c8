package io.lnet.internal.admin;

/** Messages by type. */
public record MessageCounts(long put, long get, long reply, long ack) {
    public long total() {
        return put + get + reply + ack;
    }
}
