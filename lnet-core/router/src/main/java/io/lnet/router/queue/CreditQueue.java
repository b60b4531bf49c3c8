package io.lnet.router.queue;

import io.lnet.internal.admin.Credits;
import io.lnet.router.errors.BrokenInvariant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stock of credits and those who wait for one, in the order of a {@link WaitingLine}. One loop owns it; others may glance. */
public final class CreditQueue {
    private int max;
    private int held;
    private int waiting;
    private int min;

    // Made on first need, since most of 10,000 peers never wait.
    private @Nullable WaitingLine<Waiter> waiters;

    public CreditQueue(int max) {
        this.max = max;
        this.min = max;
    }

    /** Takes a credit, or queues the waiter and returns false. */
    public boolean take(Waiter waiter) {
        min = Math.min(min, available() - 1);
        if (held < max) {
            held++;
            return true;
        }
        if (waiters == null) {
            waiters = new WaitingLine<>();
        }
        waiters.add(waiter);
        waiting++;
        return false;
    }

    /** Takes a waiter out of the line, without a credit. */
    public void withdraw(Waiter waiter) {
        Objects.requireNonNull(waiters).remove(waiter);
        waiting--;
    }

    public void giveBack() {
        if (held == 0) {
            throw new BrokenInvariant("a credit came back twice");
        }
        held--;
        grant();
    }

    /** Credits that are out stay out; with fewer, nobody is served until enough are back. */
    public void resize(int credits) {
        if (credits != max) {
            max = credits;
            grant();
            min = available();
        }
    }

    public int max() {
        return max;
    }

    /** Below zero by the number of waiters. */
    public int available() {
        return max - held - waiting;
    }

    public boolean isIdle() {
        return held == 0;
    }

    public Credits snapshot() {
        return new Credits(max, available(), min);
    }

    private void grant() {
        while (waiting > 0 && held < max && waiters != null) {
            waiting--;
            held++;
            waiters.next().granted();
        }
    }
}
