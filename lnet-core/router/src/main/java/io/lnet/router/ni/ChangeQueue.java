package io.lnet.router.ni;

import io.lnet.api.io.EventLoop;
import io.lnet.router.errors.InternalErrors;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs changes to the NIs and their LNDs one at a time on the control loop, since each spans several loops and turns. */
final class ChangeQueue {
    private final EventLoop control;
    private final InternalErrors errors;
    private final Runnable afterEach;
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private boolean busy;

    ChangeQueue(EventLoop control, InternalErrors errors, Runnable afterEach) {
        this.errors = errors;
        this.control = control;
        this.afterEach = afterEach;
    }

    /** Only the control loop may call. */
    boolean isBusy() {
        return busy;
    }

    /** Any thread may call. */
    <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> change) {
        CompletableFuture<T> result = new CompletableFuture<>();
        control.execute(() -> {
            waiting.addLast(() -> start(change, result));
            startNext();
        });
        return result;
    }

    /** For a change whose end nobody awaits. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged.
    void submit(Supplier<CompletableFuture<Void>> change) {
        run(change).whenComplete((done, failure) -> {
            if (failure != null) {
                control.execute(() -> errors.report("A change to the NIs", failure));
            }
        });
    }

    private void startNext() {
        if (!busy && !waiting.isEmpty()) {
            busy = true;
            waiting.removeFirst().run();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes reach the result.
    private <T> void start(Supplier<CompletableFuture<T>> change, CompletableFuture<T> result) {
        CompletableFuture.allOf()
                .thenCompose(now -> change.get())
                .whenComplete((value, failure) -> control.execute(() -> {
                    busy = false;
                    try {
                        afterEach.run();
                    } finally {
                        if (failure == null) {
                            result.complete(value);
                        } else {
                            result.completeExceptionally(failure);
                        }
                        startNext();
                    }
                }));
    }
}
