package io.lnet.testkit.faults;

import io.lnet.api.io.EventLoop;
import java.util.ArrayDeque;
import java.util.Queue;

/** Applies faults to one queue of posts, completions or events. Only its loop may call. */
final class Gate {
    private final FaultyProvider provider;
    private final EventLoop loop;
    private final Queue<Runnable> delayed = new ArrayDeque<>();
    private final Queue<Runnable> overtaken = new ArrayDeque<>();

    Gate(FaultyProvider provider, EventLoop loop) {
        this.provider = provider;
        this.loop = loop;
    }

    void pass(Fault fault, Runnable happen, Runnable fail) {
        switch (fault) {
            case NONE -> happen.run();
            case FAIL -> fail.run();
            case FAIL_AND_HAPPEN -> {
                happen.run();
                fail.run();
            }
            case DROP -> {}
            case DOUBLE -> {
                happen.run();
                happen.run();
            }
            case DELAY -> keep(delayed, happen);
            case ECHO -> {
                happen.run();
                keep(delayed, happen);
            }
            case REORDER -> keep(overtaken, happen);
        }
        if (fault != Fault.REORDER) {
            runAll(overtaken);
        }
    }

    private void keep(Queue<Runnable> queue, Runnable happen) {
        queue.add(happen);
        provider.holding(this);
    }

    /** Any thread may call. */
    void releaseSoon() {
        loop.execute(this::release);
    }

    void release() {
        runAll(delayed);
        runAll(overtaken);
    }

    private static void runAll(Queue<Runnable> queue) {
        while (!queue.isEmpty()) {
            queue.remove().run();
        }
    }
}
