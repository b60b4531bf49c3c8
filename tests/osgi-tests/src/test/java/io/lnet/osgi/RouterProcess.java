package io.lnet.osgi;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A router that {@code bin/lnet-router} started. */
final class RouterProcess implements AutoCloseable {
    private static final String READY = "LNet router ready";
    private static final String BOOT_FEATURES_INSTALLED = "Done.";

    private final Process process;
    private final BufferedReader console;
    private final StringBuilder printed = new StringBuilder();

    /** Returns once the router says that it is ready. */
    RouterProcess(ProcessBuilder launcher) throws IOException {
        this(launcher, READY);
    }

    private RouterProcess(ProcessBuilder launcher, String awaited) throws IOException {
        process = launcher.redirectErrorStream(true).start();
        console = process.inputReader();
        readUntil(awaited);
    }

    /** Returns as soon as the first of the router's bundles is in Karaf's cache, with the rest still to install. */
    static RouterProcess halfStarted(ProcessBuilder launcher, Path instance) throws Exception {
        RouterProcess router = new RouterProcess(launcher, "");
        try {
            Waits.until("Karaf to install the API", () -> KarafCache.holds(instance, "bundle.info", "lnet-api"));
        } catch (AssertionError e) {
            router.close();
            throw e;
        }
        return router;
    }

    /** Types into a stock Karaf once it has booted, since its console opens before its commands exist. */
    static RouterProcess installedBy(String commands, ProcessBuilder karaf) throws IOException {
        RouterProcess router = new RouterProcess(karaf, BOOT_FEATURES_INSTALLED);
        router.process.outputWriter().append(commands).flush();
        router.readUntil(READY);
        return router;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The time limit ends the reading below, which reports it.
    private void readUntil(String awaited) throws IOException {
        CompletableFuture<Void> seen = new CompletableFuture<>();
        seen.orTimeout(Command.PATIENCE_SECONDS, TimeUnit.SECONDS).exceptionally(_ -> {
            process.toHandle().destroyForcibly();
            return null;
        });
        while (printed.indexOf(awaited) < 0) {
            String line = console.readLine();
            if (line == null) {
                throw new AssertionError("the router never printed '" + awaited + "': " + printed);
            }
            printed.append(line).append('\n');
        }
        seen.complete(null);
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
