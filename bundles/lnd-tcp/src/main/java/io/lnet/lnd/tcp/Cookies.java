package io.lnet.lnd.tcp;

/**
 * The zero-copy cookies that a NOOP acknowledges: (0, b) is b alone, a rising pair is a range, and a falling pair is just
 * those two. Cookies are unsigned.
 */
final class Cookies {
    /** In place of the one cookie of a NOOP, a sign of life. */
    static final long KEEPALIVE = 1;

    static final long FIRST = 2;

    private Cookies() {}

    static long count(long cookie0, long cookie1) {
        if (cookie0 == 0) {
            return 1;
        }
        return isRange(cookie0, cookie1) ? cookie1 - cookie0 + 1 : 2;
    }

    static boolean covers(long cookie0, long cookie1, long cookie) {
        return cookie == cookie0
                || cookie == cookie1
                || (cookie0 != 0 && isRange(cookie0, cookie) && isRange(cookie, cookie1));
    }

    /** Adds a cookie to a version 3 NOOP that has not begun to leave, if one of the forms can hold them all. */
    static boolean merge(Transmit noop, long cookie) {
        if (noop.cookie1 == KEEPALIVE) {
            noop.cookie1 = cookie;
            return true;
        }
        boolean single = noop.cookie0 == 0;
        long low = single ? noop.cookie1 : noop.cookie0;
        long high = noop.cookie1;
        if (!isRange(low, high) || covers(low, high, cookie)) {
            return false;
        }
        if (cookie == high + 1) {
            return set(noop, low, cookie);
        }
        if (cookie == low - 1) {
            return set(noop, cookie, high);
        }
        return single && (isRange(high, cookie) ? set(noop, cookie, high) : set(noop, high, cookie));
    }

    private static boolean set(Transmit noop, long cookie0, long cookie1) {
        noop.cookie0 = cookie0;
        noop.cookie1 = cookie1;
        return true;
    }

    private static boolean isRange(long low, long high) {
        return Long.compareUnsigned(low, high) <= 0;
    }
}
