package io.lnet.bench;

import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.Sockets;
import io.lnet.api.message.Header;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** One thread of the bare generator, with what its sockets share: a payload, and a pipe that discards without copying. */
final class BareLoop {
    final EventLoop events;
    final Sockets sockets;
    final IoVector vector = new IoVector(64);
    final MemorySegment zeros = Arena.ofAuto().allocate(Header.MTU, 4096);
    final Pipe discard;

    /** Completes with the first failure of any loop. */
    final CompletableFuture<Failure> failure;

    BareLoop(EventLoop events, Sockets sockets, CompletableFuture<Failure> failure) {
        this.events = events;
        this.sockets = sockets;
        this.failure = failure;
        discard = openPipe();
    }

    /** Runs the task on the loop and waits for it. */
    <T> T call(String what, Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        events.execute(() -> {
            try {
                result.complete(task.call());
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        });
        return await(result, what);
    }

    <T> T await(CompletableFuture<T> result, String what) {
        Waits.result(CompletableFuture.anyOf(result, failure), what);
        if (failure.isDone()) {
            throw failure.join();
        }
        return result.join();
    }

    private Pipe openPipe() {
        try {
            return sockets.openPipe();
        } catch (ErrnoException e) {
            throw new Failure("the generator has no pipe", e);
        }
    }
}
