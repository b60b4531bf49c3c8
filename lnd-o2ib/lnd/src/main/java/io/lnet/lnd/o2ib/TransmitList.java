package io.lnet.lnd.o2ib;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A queue of transmits, linked through the transmits themselves so that it never allocates. */
final class TransmitList {
    private @Nullable Transmit first;
    private @Nullable Transmit last;

    @Nullable
    Transmit first() {
        return first;
    }

    boolean isEmpty() {
        return first == null;
    }

    /** Appends the transmit, taking it off any other list. */
    void add(Transmit transmit) {
        transmit.unlink();
        transmit.list = this;
        transmit.previous = last;
        if (last == null) {
            first = transmit;
        } else {
            last.next = transmit;
        }
        last = transmit;
    }

    void remove(Transmit transmit) {
        if (transmit.previous == null) {
            first = transmit.next;
        } else {
            transmit.previous.next = transmit.next;
        }
        if (transmit.next == null) {
            last = transmit.previous;
        } else {
            transmit.next.previous = transmit.previous;
        }
        transmit.list = null;
        transmit.previous = null;
        transmit.next = null;
    }

    @Nullable
    Transmit find(Predicate<Transmit> wanted) {
        Transmit transmit = first;
        while (transmit != null && !wanted.test(transmit)) {
            transmit = transmit.next;
        }
        return transmit;
    }

    /** {@link Long#MAX_VALUE} if it is empty. */
    long earliestDeadlineNs() {
        long earliest = Long.MAX_VALUE;
        for (Transmit transmit = first; transmit != null; transmit = transmit.next) {
            earliest = Math.min(earliest, transmit.deadlineNs);
        }
        return earliest;
    }

    /** A copy, for failure paths that change the list as they go. */
    List<Transmit> toList() {
        List<Transmit> copy = new ArrayList<>();
        for (Transmit transmit = first; transmit != null; transmit = transmit.next) {
            copy.add(transmit);
        }
        return copy;
    }
}
