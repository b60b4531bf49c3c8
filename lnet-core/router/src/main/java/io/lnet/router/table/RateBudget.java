package io.lnet.router.table;

import io.lnet.internal.config.RateLimit;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** How far the NIDs of one limit are ahead of their rate. All loops share it. */
public final class RateBudget {
    /** Lustre gives an RPC at least 5 s. */
    public static final long LONGEST_DELAY_NS = TimeUnit.SECONDS.toNanos(3);

    /** Time that was not used is kept for so long, which makes up for timers that are late. */
    private static final long SAVED_NS = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long NS_PER_SECOND = TimeUnit.SECONDS.toNanos(1);

    private final RateLimit limit;
    private final AtomicLong paidAtNs = new AtomicLong();

    RateBudget(RateLimit limit) {
        this.limit = limit;
    }

    public RateLimit limit() {
        return limit;
    }

    /** When the bytes so far will be within the rate. */
    public long paidAtNs() {
        return paidAtNs.get();
    }

    public void spend(int bytes, long nowNs) {
        long costNs = bytes * NS_PER_SECOND / limit.bytesPerSecond();
        long before;
        long after;
        do {
            before = paidAtNs.get();
            after = Math.min(Math.max(before, nowNs - SAVED_NS) + costNs, nowNs + LONGEST_DELAY_NS);
        } while (!paidAtNs.compareAndSet(before, after));
    }
}
