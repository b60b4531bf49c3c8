package io.lnet.router.table;

import io.lnet.api.admin.Health;
import io.lnet.api.message.HealthStatus;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** An interface's health. Any loop may call; while it is full, the data path only reads it. */
public final class HealthScore {
    public static final int FULL = Health.FULL;

    private final AtomicInteger value = new AtomicInteger(FULL);
    private final AtomicInteger pingCount = new AtomicInteger();
    private final Map<HealthStatus, Long> failures = new ConcurrentHashMap<>();
    private volatile long nextPingNs;

    /** What its paths allow. Every send that a socket takes raises the value, so they cannot simply lower that. */
    private final AtomicInteger cap = new AtomicInteger(FULL);

    public int value() {
        return Math.min(value.get(), cap.get());
    }

    /** As {@link #value}, but perhaps as old as this thread's last volatile read. */
    public int glance() {
        return Math.min(value.getPlain(), cap.getPlain());
    }

    public boolean isCapped() {
        return cap.get() < FULL;
    }

    public void cap(int highest) {
        if (cap.get() != highest) {
            cap.set(highest);
        }
    }

    /** Whether no failure is held against it. It may still be {@linkplain #isCapped capped}. */
    public boolean isFull() {
        return value.get() == FULL;
    }

    public void set(int health) {
        value.set(health);
    }

    public void raise(int step) {
        int now = value.get();
        while (now < FULL && !value.compareAndSet(now, Math.min(FULL, now + step))) {
            now = value.get();
        }
    }

    /** Returns whether this ended full health, so that recovery must start. */
    public boolean lower(int step) {
        int now = value.get();
        while (!value.compareAndSet(now, Math.max(0, now - step))) {
            now = value.get();
        }
        return now == FULL && step > 0;
    }

    public void countFailure(HealthStatus status) {
        failures.merge(status, 1L, Long::sum);
    }

    /** A sign of life ends the back-off of recovery pings. */
    public void heard() {
        if (pingCount.get() != 0) {
            pingCount.set(0);
        }
    }

    public int pingCount() {
        return pingCount.get();
    }

    public void countPing() {
        pingCount.incrementAndGet();
    }

    public void nextPingAt(long deadlineNs) {
        nextPingNs = deadlineNs;
    }

    public Health snapshot(long nowNs) {
        long waitNs = isFull() ? 0 : Math.max(0, nextPingNs - nowNs);
        return new Health(value(), Map.copyOf(failures), pingCount(), TimeUnit.NANOSECONDS.toSeconds(waitNs));
    }
}
