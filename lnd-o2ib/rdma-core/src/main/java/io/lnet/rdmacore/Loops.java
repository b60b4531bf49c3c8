package io.lnet.rdmacore;

import io.lnet.api.io.EventLoop;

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
}
