package io.lnet.lnd.o2ib.state;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;

/**
 * Gives each post of a lane its own id: a kind, the index of what posted it, and a serial number. Whatever posts keeps
 * the id until the completion, so a completion that is doubled, late or unasked for matches nothing.
 */
public final class WorkIds implements HandedOver {
    /** No post is outstanding. */
    public static final long NONE = -1;

    public static final int RECEIVE = 0;
    public static final int SEND = 1;
    public static final int WRITE = 2;
    public static final int REVOKE = 3;
    public static final int DRAIN = 4;

    /** Not a post, but a transfer's name on the wire. */
    public static final int COOKIE = 5;

    public static final int OPEN_KEY = 6;

    private static final int SERIAL_BITS = 30;
    private static final int INDEX_BITS = 30;
    private static final int SERIAL_MASK = (1 << SERIAL_BITS) - 1;
    private static final int INDEX_MASK = (1 << INDEX_BITS) - 1;

    private int serial;

    public long next(int kind, int index) {
        serial = (serial + 1) & SERIAL_MASK;
        return (long) kind << (INDEX_BITS + SERIAL_BITS) | (long) index << SERIAL_BITS | serial;
    }

    public static int kind(long id) {
        return (int) (id >>> (INDEX_BITS + SERIAL_BITS));
    }

    public static int index(long id) {
        return (int) (id >>> SERIAL_BITS) & INDEX_MASK;
    }

    /** How many ids were given out after the first, up to and including the second. */
    public static int distance(long earlier, long later) {
        return (int) (later - earlier) & SERIAL_MASK;
    }

    @Override
    public void declare(HandoverFields fields) {
        serial = fields.value("serial", serial);
    }
}
