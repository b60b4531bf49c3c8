package io.lnet.guest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Runs programs, and waits for what they and the kernel do. */
public final class Shell {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(250);

    private Shell() {}

    /** The output of a program that must succeed. */
    public static String run(String... command) {
        return start(command).orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    /** Completes with the output of a program, or fails with it if the status is not 0. */
    public static CompletableFuture<String> start(String... command) {
        try {
            Path output = Files.createTempFile("lnet-guest", ".out");
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            return process.onExit().thenApply(ended -> {
                String text = take(output);
                assertThat(ended.exitValue())
                        .as("the status of '%s', which said: %s", String.join(" ", command), text)
                        .isZero();
                return text;
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads until the condition holds. Another process or the kernel has no event to offer. */
    public static <T> T await(String what, Callable<T> reading, Predicate<T> condition) throws Exception {
        return await(what, PATIENCE, reading, condition);
    }

    public static <T> T await(String what, Duration patience, Callable<T> reading, Predicate<T> condition)
            throws Exception {
        long deadlineNs = System.nanoTime() + patience.toNanos();
        for (T value = reading.call(); ; value = reading.call()) {
            if (condition.test(value)) {
                return value;
            } else if (System.nanoTime() - deadlineNs > 0) {
                throw new AssertionError("waited in vain for " + what + "; the last reading was: " + value);
            }
            Thread.sleep(PAUSE);
        }
    }

    private static String take(Path file) {
        try {
            String text = Files.readString(file);
            Files.delete(file);
            return text;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
