package io.lnet.rdmacore;

import io.lnet.api.io.EventLoop;
import java.util.concurrent.RejectedExecutionException;

/** Keeps each native handle on its own loop, where nothing else can release it during a call. */
final class Loops {
    private Loops() {}

    static void check(EventLoop loop) {
        if (!loop.inLoop()) {
            throw new IllegalStateException(Thread.currentThread().getName() + " used what belongs to " + loop);
        }
    }

    /** Runs the task now if the caller is on that loop, else later. */
    static void runOn(EventLoop loop, Runnable task) {
        if (loop.inLoop()) {
            task.run();
        } else {
            loop.execute(task);
        }
    }

    /** For a worker, whose news nobody needs once the loop has stopped. */
    static void tell(EventLoop loop, Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException expected) {
            // The router is stopping.
        }
    }
}
