package io.lnet.router.table;

import io.lnet.api.admin.Credits;
import org.jspecify.annotations.Nullable;

/** A stock of credits and those who wait for one, in the order of a {@link WaitingLine}. One loop owns it; others may glance. */
public final class CreditQueue {
    /** Is handed a credit that it waited for. */
    public interface Waiter {
        void granted();

        /** Whether it will hold the credit for long, so that others should go first. */
        default boolean isBulk() {
            return false;
        }
    }

    private int max;
    private int held;
    private int waiting;
    private int min;

    // Made on first need, since most of 10,000 peers never wait.
    private @Nullable WaitingLine waiters;

    public CreditQueue(int max) {
        this.max = max;
        this.min = max;
    }

    /** Takes a credit, or queues the waiter and returns false. An urgent waiter goes to the front. */
    public boolean take(Waiter waiter, boolean urgent) {
        min = Math.min(min, available() - 1);
        if (held < max) {
            held++;
            return true;
        }
        if (waiters == null) {
            waiters = new WaitingLine();
        }
        waiters.add(waiter, urgent);
        waiting++;
        return false;
    }

    public void giveBack() {
        if (held == 0) {
            throw new IllegalStateException("a credit came back twice");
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
