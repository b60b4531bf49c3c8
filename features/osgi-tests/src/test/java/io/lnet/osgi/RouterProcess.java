package io.lnet.osgi;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A router that {@code bin/lnet-router} started. */
final class RouterProcess implements AutoCloseable {
    private final Process process;
    private final BufferedReader console;
    private final StringBuilder printed = new StringBuilder();

    RouterProcess(ProcessBuilder launcher) throws IOException {
        this(launcher, "");
    }

    /** Types the input, leaves the console open, and returns once the router says that it is ready. */
    RouterProcess(ProcessBuilder launcher, String input) throws IOException {
        this(launcher, input, "LNet router ready");
    }

    /** Returns as soon as the router logs anything, when Karaf is still installing it. */
    static RouterProcess halfStarted(ProcessBuilder launcher) throws IOException {
        return new RouterProcess(launcher, "", " INFO ");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The time limit ends the reading below, which reports it.
    private RouterProcess(ProcessBuilder launcher, String input, String awaited) throws IOException {
        process = launcher.redirectErrorStream(true).start();
        process.outputWriter().append(input).flush();
        console = process.inputReader();
        CompletableFuture<Void> ready = new CompletableFuture<>();
        ready.orTimeout(Command.PATIENCE_SECONDS, TimeUnit.SECONDS).exceptionally(_ -> {
            process.toHandle().destroyForcibly();
            return null;
        });
        while (printed.indexOf(awaited) < 0) {
            String line = console.readLine();
            if (line == null) {
                throw new AssertionError("the router never became ready: " + printed);
            }
            printed.append(line).append('\n');
        }
        ready.complete(null);
    }

    long pid() {
        return process.pid();
    }

    /** Sends SIGTERM, and returns the exit status with all that the router printed. */
    Command terminate() throws InterruptedException {
        process.toHandle().destroy();
        if (!process.waitFor(Command.PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new AssertionError("the router ignores SIGTERM");
        }
        console.lines().forEach(line -> printed.append(line).append('\n'));
        return new Command(process.exitValue(), printed.toString(), "");
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
