package io.lnet.router.table;

import io.lnet.internal.admin.Credits;
import io.lnet.router.errors.BrokenInvariant;

/** One loop's part of an NI's credits. Messages wait for them with their next hop, so this only counts. */
public final class NiCredits {
    /** A next hop may hold this many times what is still free, so busy ones end up with equal parts and leave a few. */
    private static final int PART_OF_FREE = 2;

    private int max;
    private int held;
    private int waiting;
    private int min;

    NiCredits(int max) {
        resize(max);
    }

    /** Whether a next hop that holds so many may have one more. */
    public boolean allowMoreThan(int heldByNextHop) {
        return heldByNextHop < PART_OF_FREE * (max - held);
    }

    /** Takes one if there is one. */
    public boolean tryTake() {
        if (held >= max) {
            return false;
        }
        held++;
        min = Math.min(min, available());
        return true;
    }

    public void giveBack() {
        if (held == 0) {
            throw new BrokenInvariant("a credit came back twice");
        }
        held--;
    }

    public void addWaiting(int count) {
        waiting += count;
        min = Math.min(min, available());
    }

    public Credits snapshot() {
        return new Credits(max, available(), min);
    }

    void resize(int credits) {
        if (credits != max) {
            max = credits;
            min = available();
        }
    }

    private int available() {
        return max - held - waiting;
    }
}
