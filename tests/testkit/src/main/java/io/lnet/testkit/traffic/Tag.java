package io.lnet.testkit.traffic;

/** A message's match bits, from the top: whether to check it, 23 bits that name the client's run, and its sequence. */
final class Tag {
    private static final int SEQUENCE_BITS = 40;
    private static final int RUN_MASK = (1 << 23) - 1;

    static final long MAX_SEQUENCE = (1L << SEQUENCE_BITS) - 1;

    private Tag() {}

    static long of(boolean checked, int run, long sequence) {
        return (checked ? Long.MIN_VALUE : 0) | (long) (run & RUN_MASK) << SEQUENCE_BITS | sequence;
    }

    static boolean isChecked(long tag) {
        return tag < 0;
    }

    static int run(long tag) {
        return (int) (tag >>> SEQUENCE_BITS) & RUN_MASK;
    }

    static long sequence(long tag) {
        return tag & MAX_SEQUENCE;
    }
}
