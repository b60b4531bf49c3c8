package io.lnet.lnd.o2ib;

/**
 * Gives each post of a lane its own id: a kind, the index of what posted it, and a serial number. Whatever posts keeps
 * the id until the completion, so a completion that is doubled, late or unasked for matches nothing.
 */
final class WorkIds {
    /** No post is outstanding. */
    static final long NONE = -1;

    static final int RECEIVE = 0;
    static final int SEND = 1;
    static final int WRITE = 2;
    static final int REVOKE = 3;
    static final int DRAIN = 4;

    /** Not a post, but a transfer's name on the wire. */
    static final int COOKIE = 5;

    static final int OPEN_KEY = 6;

    private static final int SERIAL_BITS = 30;
    private static final int INDEX_BITS = 30;
    private static final int SERIAL_MASK = (1 << SERIAL_BITS) - 1;
    private static final int INDEX_MASK = (1 << INDEX_BITS) - 1;

    int serial;

    long next(int kind, int index) {
        serial = (serial + 1) & SERIAL_MASK;
        return (long) kind << (INDEX_BITS + SERIAL_BITS) | (long) index << SERIAL_BITS | serial;
    }

    static int kind(long id) {
        return (int) (id >>> (INDEX_BITS + SERIAL_BITS));
    }

    static int index(long id) {
        return (int) (id >>> SERIAL_BITS) & INDEX_MASK;
    }

    /** How many ids were given out after the first, up to and including the second. */
    static int distance(long earlier, long later) {
        return (int) (later - earlier) & SERIAL_MASK;
    }
}
