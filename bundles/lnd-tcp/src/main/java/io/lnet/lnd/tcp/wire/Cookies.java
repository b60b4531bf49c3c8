package io.lnet.lnd.tcp.wire;

/**
 * The zero-copy cookies that a NOOP acknowledges: (0, b) is b alone, a rising pair is a range, and a falling pair is just
 * those two. Cookies are unsigned.
 */
public final class Cookies {
    /** In place of the one cookie of a NOOP, a sign of life. */
    public static final long KEEPALIVE = 1;

    public static final long FIRST = 2;

    private Cookies() {}

    public static long count(long cookie0, long cookie1) {
        if (cookie0 == 0) {
            return 1;
        }
        return isRange(cookie0, cookie1) ? cookie1 - cookie0 + 1 : 2;
    }

    public static boolean covers(long cookie0, long cookie1, long cookie) {
        return cookie == cookie0
                || cookie == cookie1
                || (cookie0 != 0 && isRange(cookie0, cookie) && isRange(cookie, cookie1));
    }

    public static boolean isRange(long low, long high) {
        return Long.compareUnsigned(low, high) <= 0;
    }
}
