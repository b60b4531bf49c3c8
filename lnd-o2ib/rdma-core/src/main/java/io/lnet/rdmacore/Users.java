package io.lnet.rdmacore;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of something native, which a worker releases after the last. Any thread may call. */
final class Users {
    private final AtomicInteger count = new AtomicInteger(1);
    private final Executor worker;
    private final Runnable release;

    /** Its maker is the first. */
    Users(Executor worker, Runnable release) {
        this.worker = worker;
        this.release = release;
    }

    /** Only on behalf of one that has not left. */
    void join() {
        count.incrementAndGet();
    }

    void leave() {
        if (count.decrementAndGet() == 0) {
            worker.execute(() -> Workers.runGuarded(release));
        }
    }
}
