package io.lnet.bench;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Makes one request after another, and keeps the longest wait for an answer. Any thread may call. */
final class Probe {
    /** It leaves the processors to the router, and is all that a stall can be underestimated by. */
    private static final long GAP_MS = 10;

    private final Supplier<CompletableFuture<?>> request;
    private boolean waiting;
    private boolean stopped;
    private long sentNs;
    private long longestNs;
    private int failed;

    private Probe(Supplier<CompletableFuture<?>> request) {
        this.request = request;
    }

    static Probe start(Supplier<CompletableFuture<?>> request) {
        Probe probe = new Probe(request);
        probe.send();
        return probe;
    }

    /** A request that is still unanswered counts with its wait so far. */
    synchronized Duration longestWait() {
        return Duration.ofNanos(Math.max(longestNs, waiting ? System.nanoTime() - sentNs : 0));
    }

    synchronized boolean isWaiting() {
        return waiting;
    }

    /** The requests that have failed or are still unanswered. */
    synchronized int lost() {
        return failed + (waiting ? 1 : 0);
    }

    synchronized void stop() {
        stopped = true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    private void send() {
        synchronized (this) {
            if (stopped) {
                return;
            }
            waiting = true;
            sentNs = System.nanoTime();
        }
        request.get().whenComplete((answer, failure) -> answered(failure == null));
    }

    private synchronized void answered(boolean succeeded) {
        longestNs = longestWait().toNanos();
        waiting = false;
        failed += succeeded ? 0 : 1;
        CompletableFuture.delayedExecutor(GAP_MS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(this::send);
    }
}
