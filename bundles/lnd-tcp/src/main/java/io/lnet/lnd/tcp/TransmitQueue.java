package io.lnet.lnd.tcp;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out list that is linked through its members, so that it allocates nothing and is small when empty. */
final class TransmitQueue {
    private @Nullable Transmit first;
    private @Nullable Transmit last;
    private int size;

    void add(Transmit transmit) {
        if (last == null) {
            first = transmit;
        } else {
            last.next = transmit;
        }
        last = transmit;
        size++;
    }

    /** Takes the first of a queue that is not empty. */
    Transmit remove() {
        Transmit removed = first();
        first = removed.next;
        removed.next = null;
        if (--size == 0) {
            last = null;
        }
        return removed;
    }

    /** The first, from which {@link Transmit#next} leads to the rest; null if it is empty. */
    @Nullable
    Transmit peek() {
        return first;
    }

    Transmit first() {
        return Objects.requireNonNull(first);
    }

    Transmit last() {
        return Objects.requireNonNull(last);
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }
}
