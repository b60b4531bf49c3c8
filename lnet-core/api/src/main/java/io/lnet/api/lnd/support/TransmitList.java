package io.lnet.api.lnd.support;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A queue that is linked through its members, so that it allocates nothing and is small when empty. */
public final class TransmitList<T extends TransmitList.Member<T>> implements Iterable<T> {
    private @Nullable T first;
    private @Nullable T last;
    private int size;

    /** Something that is on at most one list. */
    public abstract static class Member<T extends Member<T>> {
        private @Nullable TransmitList<T> list;
        private @Nullable T previous;
        private @Nullable T next;

        public final @Nullable T next() {
            return next;
        }

        public final boolean isOn(TransmitList<T> candidate) {
            return candidate.equals(list);
        }

        public final boolean isListed() {
            return list != null;
        }

        /** Leaves its list, if it is on one. */
        public final void unlink() {
            if (list != null) {
                list.remove(this);
            }
        }
    }

    /** Null if it is empty. */
    public @Nullable T first() {
        return first;
    }

    public @Nullable T last() {
        return last;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return first == null;
    }

    /** Appends it, taking it off any other list. */
    public void add(T transmit) {
        Member<T> member = transmit;
        member.unlink();
        member.list = this;
        member.previous = last;
        if (last == null) {
            first = transmit;
        } else {
            ((Member<T>) last).next = transmit;
        }
        last = transmit;
        size++;
    }

    /** The list must not be empty. */
    public T removeFirst() {
        T removed = Objects.requireNonNull(first);
        remove(removed);
        return removed;
    }

    private void remove(Member<T> member) {
        if (member.previous == null) {
            first = member.next;
        } else {
            ((Member<T>) member.previous).next = member.next;
        }
        if (member.next == null) {
            last = member.previous;
        } else {
            ((Member<T>) member.next).previous = member.previous;
        }
        member.list = null;
        member.previous = null;
        member.next = null;
        size--;
    }

    public @Nullable T find(Predicate<T> wanted) {
        T transmit = first;
        while (transmit != null && !wanted.test(transmit)) {
            transmit = transmit.next();
        }
        return transmit;
    }

    /** It goes through a copy, so the list may change meanwhile. That allocates, so it is for failures and handovers. */
    @Override
    public Iterator<T> iterator() {
        List<T> copy = new ArrayList<>(size);
        for (T transmit = first; transmit != null; transmit = transmit.next()) {
            copy.add(transmit);
        }
        return copy.iterator();
    }
}
