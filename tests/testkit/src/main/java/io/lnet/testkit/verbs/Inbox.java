package io.lnet.testkit.verbs;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a loop has seen, for a test's thread to wait on. */
public final class Inbox<T> {
    private final VerbsRig rig;
    private final Queue<T> items = new ArrayDeque<>();
    private @Nullable CompletableFuture<T> waiter;

    Inbox(VerbsRig rig) {
        this.rig = rig;
    }

    /** Waits for the next item. */
    public T next() {
        CompletableFuture<T> next = new CompletableFuture<>();
        synchronized (this) {
            if (!items.isEmpty()) {
                return items.remove();
            }
            waiter = next;
        }
        return rig.await(next);
    }

    public List<T> next(int count) {
        return Stream.generate(this::next).limit(count).toList();
    }

    /** What has come and has not been taken. */
    public synchronized List<T> unread() {
        return List.copyOf(items);
    }

    synchronized void add(T item) {
        if (waiter == null) {
            items.add(item);
        } else {
            waiter.complete(item);
            waiter = null;
        }
    }
}
