package io.lnet.router.queue;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Messages that wait for the same thing: lock traffic first, then the small, then bulk. Within each, flows share by bytes. */
public final class WaitingLine<T extends Waiter> {
    /** As many small payloads as make up one large, so that no kind can starve another of bandwidth. */
    private static final int MAX_PASSES = 256;

    private final FairQueue<T> locks = new FairQueue<>();
    private final FairQueue<T> small = new FairQueue<>();
    private final FairQueue<T> bulk = new FairQueue<>();
    private int size;
    private int passedSmall;
    private int passedBulk;

    public void add(T waiter) {
        queueOf(waiter).add(waiter);
        size++;
    }

    /** It must not be empty. */
    public T next() {
        size--;
        if (!bulk.isEmpty() && ((locks.isEmpty() && small.isEmpty()) || ++passedBulk > MAX_PASSES)) {
            passedBulk = 0;
            return bulk.next();
        }
        if (!small.isEmpty() && (locks.isEmpty() || ++passedSmall > MAX_PASSES)) {
            passedSmall = 0;
            return small.next();
        }
        return locks.next();
    }

    /** It must be in this line. */
    public void remove(T waiter) {
        queueOf(waiter).remove(waiter);
        size--;
    }

    public @Nullable T find(Predicate<T> wanted) {
        T found = locks.find(wanted);
        if (found == null) {
            found = small.find(wanted);
        }
        return found != null ? found : bulk.find(wanted);
    }

    public int size() {
        return size;
    }

    private FairQueue<T> queueOf(T waiter) {
        return switch (waiter.precedence()) {
            case LOCK -> locks;
            case SMALL -> small;
            case BULK -> bulk;
        };
    }
}
