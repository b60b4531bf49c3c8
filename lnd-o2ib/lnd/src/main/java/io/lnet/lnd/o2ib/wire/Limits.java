package io.lnet.lnd.o2ib.wire;

/** What a handshake proposes or grants, and what a reject says that its sender can take. */
public record Limits(int queueDepth, int maxFragments, long maxMessageBytes) {
    public static final Limits UNKNOWN = new Limits(0, 0, 0);

    public static Limits of(int queueDepth, int maxFragments) {
        return new Limits(queueDepth, maxFragments, Frame.MAX_BYTES);
    }

    public boolean exceeds(Limits other) {
        return queueDepth > other.queueDepth
                || maxFragments > other.maxFragments
                || maxMessageBytes > other.maxMessageBytes;
    }
}
