package io.lnet.verbs;

import io.lnet.api.io.EventLoop;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Carries items to a replaceable receiver on one loop, and keeps them while there is none. */
final class Mailbox<T> {
    private static final int BATCH = 64;

    private final EventLoop loop;
    private final Consumer<T> discarder;
    private final Queue<T> items = new ArrayDeque<>();
    private final Runnable delivery = this::deliver;
    private @Nullable Consumer<T> receiver;
    private boolean scheduled;

    /** The discarder takes, on the loop, whatever is left or comes after {@link #close}. */
    Mailbox(EventLoop loop, Consumer<T> discarder) {
        this.loop = loop;
        this.discarder = discarder;
    }

    synchronized void post(T item) {
        items.add(item);
        schedule();
    }

    synchronized void receiver(@Nullable Consumer<T> replacement) {
        receiver = replacement;
        schedule();
    }

    synchronized List<T> remove(Predicate<T> which) {
        List<T> removed = items.stream().filter(which).toList();
        items.removeIf(which);
        return removed;
    }

    void close() {
        receiver(discarder);
        remove(item -> true).forEach(discarder);
    }

    private synchronized void schedule() {
        if (!scheduled && receiver != null && !items.isEmpty()) {
            scheduled = true;
            loop.execute(delivery);
        }
    }

    private void deliver() {
        try {
            for (int i = 0; i < BATCH; i++) {
                Consumer<T> to;
                T item;
                synchronized (this) {
                    to = receiver;
                    if (to == null || items.isEmpty()) {
                        return;
                    }
                    item = items.remove();
                }
                to.accept(item);
            }
        } finally {
            synchronized (this) {
                scheduled = false;
                schedule();
            }
        }
    }
}
