package io.lnet.bench;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Waiting that always ends, with a {@link Failure} that says what for. */
final class Waits {
    static final Duration LIMIT = Duration.ofMinutes(2);

    private static final Duration POLL = Duration.ofMillis(50);

    private Waits() {}

    static <T> T result(CompletableFuture<T> future, String what) {
        return result(future, what, LIMIT);
    }

    static <T> T result(CompletableFuture<T> future, String what, Duration limit) {
        try {
            return future.get(limit.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new Failure(what + " failed", Objects.requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException e) {
            throw timeout(what, limit);
        } catch (InterruptedException e) {
            throw interrupted(what);
        }
    }

    /** Waits for as long as the count goes on rising. */
    static <T> T whileAdvancing(CompletableFuture<T> future, LongSupplier count, String what) {
        while (true) {
            long before = count.getAsLong();
            try {
                return result(future, what);
            } catch (Failure e) {
                if (future.isCompletedExceptionally() || count.getAsLong() == before) {
                    throw e;
                }
            }
        }
    }

    static void until(BooleanSupplier condition, String what) {
        if (!atMost(LIMIT, condition)) {
            throw timeout(what, LIMIT);
        }
    }

    /** Returns whether the condition came true in that time. */
    static boolean atMost(Duration limit, BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > limit.toNanos()) {
                return false;
            }
            pause(POLL);
        }
        return true;
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw interrupted("a pause");
        }
    }

    static Failure timeout(String what, Duration limit) {
        return new Failure(what + " took more than " + limit.toSeconds() + " s");
    }

    private static Failure interrupted(String what) {
        Thread.currentThread().interrupt();
        return new Failure(what + " was interrupted");
    }
}
