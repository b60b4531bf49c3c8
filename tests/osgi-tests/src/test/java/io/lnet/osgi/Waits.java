package io.lnet.osgi;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Waiting that fails if something hangs. */
final class Waits {
    private static final long LONGEST_PAUSE_MS = 50;

    private Waits() {}

    static <T> T result(CompletableFuture<T> future) throws Exception {
        return future.get(Command.PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    static void until(String what, Callable<Boolean> condition) throws Exception {
        until(what, condition, Boolean::booleanValue);
    }

    /** Reads until the condition holds, for changes that have no event. Returns that reading. */
    static <T> T until(String what, Callable<T> reading, Predicate<T> condition) throws Exception {
        long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(Command.PATIENCE_SECONDS);
        for (long pauseMs = 1; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
            T value = reading.call();
            if (condition.test(value)) {
                return value;
            }
            if (System.nanoTime() - deadlineNs > 0) {
                throw new AssertionError("waited in vain for " + what + "; the last reading was: " + value);
            }
            Thread.sleep(pauseMs);
        }
    }
}
