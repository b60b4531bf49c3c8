package io.lnet.router.table;

import io.lnet.api.admin.Credits;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A stock of credits and those who wait for one, first come first served. One loop owns it; others may glance. */
public final class CreditQueue {
    /** Is handed a credit that it waited for. */
    public interface Waiter {
        void granted();
    }

    private final int max;
    private int available;
    private int min;

    // Made on first need, since most of 10,000 peers never wait.
    private @Nullable ArrayDeque<Waiter> waiters;

    public CreditQueue(int max) {
        this.max = max;
        this.available = max;
        this.min = max;
    }

    /** Takes a credit, or queues the waiter and returns false. An urgent waiter goes to the front. */
    public boolean take(Waiter waiter, boolean urgent) {
        available--;
        min = Math.min(min, available);
        if (available >= 0) {
            return true;
        }
        if (waiters == null) {
            waiters = new ArrayDeque<>();
        }
        if (urgent) {
            waiters.addFirst(waiter);
        } else {
            waiters.addLast(waiter);
        }
        return false;
    }

    public void giveBack() {
        if (available == max) {
            throw new IllegalStateException("a credit came back twice");
        }
        available++;
        if (available <= 0 && waiters != null) {
            waiters.removeFirst().granted();
        }
    }

    /** Below zero by the number of waiters. */
    public int available() {
        return available;
    }

    int max() {
        return max;
    }

    public boolean isIdle() {
        return available == max;
    }

    public Credits snapshot() {
        return new Credits(max, available, min);
    }
}
