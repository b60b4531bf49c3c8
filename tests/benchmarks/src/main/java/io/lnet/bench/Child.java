package io.lnet.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A process that this run started, with its output in a file. */
final class Child implements AutoCloseable {
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final int SHOWN_LINES = 20;

    private final String name;
    private final Path outputFile;
    private final Process process;
    private boolean isSuspended;

    Child(String name, ProcessBuilder command, Path outputFile) throws IOException {
        this.name = name;
        this.outputFile = outputFile;
        process = command.redirectErrorStream(true)
                .redirectOutput(outputFile.toFile())
                .start();
    }

    long pid() {
        return process.pid();
    }

    String output() {
        try {
            return new String(Files.readAllBytes(outputFile), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new Failure("cannot read the output of " + name, e);
        }
    }

    /** Waits for the condition, and fails with the process's last words if it ends or takes too long. */
    void awaitReady(BooleanSupplier ready) {
        try {
            Waits.until(() -> !process.isAlive() || ready.getAsBoolean(), "starting " + name);
        } catch (Failure e) {
            throw new Failure(name + " did not start: " + e.getMessage() + lastLines());
        }
        checkAlive();
    }

    /** Waits for a successful end, and returns the output. */
    String finish() {
        return finish(Waits.LIMIT);
    }

    String finish(Duration limit) {
        if (Waits.result(process.onExit(), name, limit).exitValue() != 0) {
            throw ended();
        }
        return output();
    }

    /** User and system time of all its threads, from /proc, in steps of 10 ms. */
    Duration cpuTime() {
        checkAlive();
        return process.info().totalCpuDuration().orElseThrow(() -> new Failure("/proc has no CPU time for " + name));
    }

    /** Stops the process, or lets it go on. */
    synchronized void suspend(boolean suspended) {
        if (suspended == isSuspended || !process.isAlive()) {
            return;
        }
        isSuspended = suspended;
        try {
            Waits.result(
                    new ProcessBuilder("sh", "-c", "kill -s " + (suspended ? "STOP " : "CONT ") + pid())
                            .start()
                            .onExit(),
                    "signalling " + name);
        } catch (IOException e) {
            throw new Failure("cannot signal " + name, e);
        }
    }

    @Override
    public void close() {
        process.destroy();
        suspend(false);
        boolean stopped = false;
        try {
            stopped = process.waitFor(STOP_LIMIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!stopped) {
            process.destroyForcibly();
            throw new Failure(name + " did not stop on SIGTERM, and was killed" + lastLines());
        }
    }

    private void checkAlive() {
        if (!process.isAlive()) {
            throw ended();
        }
    }

    private Failure ended() {
        return new Failure(name + " ended with status " + process.exitValue() + lastLines());
    }

    private String lastLines() {
        List<String> lines = output().lines().toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - SHOWN_LINES))
                .map(line -> "\n  " + line)
                .collect(Collectors.joining());
    }
}
