package io.lnet.router.table;

import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.Health;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** An interface's health. Any loop may call; while it is full, the data path only reads it. */
public final class HealthScore {
    public static final int FULL = Health.FULL;

    private static final VarHandle VALUE = handleOf("value");
    private static final VarHandle CAP = handleOf("cap");

    // Not atomic objects, which a policy would have to fetch for each candidate.
    private volatile int value = FULL;
    private final AtomicInteger pingCount = new AtomicInteger();
    private final Map<HealthStatus, Long> failures = new ConcurrentHashMap<>();
    private volatile long nextPingNs;

    /** What its paths allow. Every send that a socket takes raises the value, so they cannot simply lower that. */
    private volatile int cap = FULL;

    public int value() {
        return Math.min(value, cap);
    }

    /** As {@link #value}, but perhaps as old as this thread's last volatile read. */
    public int glance() {
        return Math.min((int) VALUE.get(this), (int) CAP.get(this));
    }

    public boolean isCapped() {
        return cap < FULL;
    }

    public void cap(int highest) {
        if (cap != highest) {
            cap = highest;
        }
    }

    /** Whether no failure is held against it. It may still be {@linkplain #isCapped capped}. */
    public boolean isFull() {
        return value == FULL;
    }

    public void set(int health) {
        value = health;
    }

    public void raise(int step) {
        int now = value;
        while (now < FULL && !VALUE.compareAndSet(this, now, Math.min(FULL, now + step))) {
            now = value;
        }
    }

    /** Returns whether this ended full health, so that recovery must start. */
    public boolean lower(int step) {
        int now = value;
        while (!VALUE.compareAndSet(this, now, Math.max(0, now - step))) {
            now = value;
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

    private static VarHandle handleOf(String field) {
        return ConstantBootstraps.fieldVarHandle(
                MethodHandles.lookup(), field, VarHandle.class, HealthScore.class, int.class);
    }
}
