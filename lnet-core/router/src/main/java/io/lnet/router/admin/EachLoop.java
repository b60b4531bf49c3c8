package io.lnet.router.admin;

import io.lnet.router.forward.RouterLoop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs a step on every data loop, since each owns its state. */
record EachLoop(List<RouterLoop> loops) {
    <T> CompletableFuture<List<T>> read(Function<RouterLoop, T> reader) {
        List<CompletableFuture<T>> parts = loops.stream()
                .map(loop -> CompletableFuture.supplyAsync(() -> reader.apply(loop), loop.events()))
                .toList();
        return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> parts.stream().map(CompletableFuture::join).toList());
    }

    CompletableFuture<Void> run(Consumer<RouterLoop> step) {
        return CompletableFuture.allOf(loops.stream()
                .map(loop -> CompletableFuture.runAsync(() -> step.accept(loop), loop.events()))
                .toArray(CompletableFuture<?>[]::new));
    }
}
