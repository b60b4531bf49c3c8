package io.lnet.config.startup;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells systemd that the router is ready, and feeds its watchdog for as long as the event loops answer. */
final class ServiceManager {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceManager.class);
    private static final int FEEDS_PER_TIMEOUT = 4;

    private final Consumer<String> notifier;
    private final long watchdogMicros;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("lnet-watchdog").daemon().factory());
    private CompletableFuture<?> answer = CompletableFuture.allOf();

    ServiceManager(Consumer<String> notifier, long watchdogMicros) {
        this.notifier = notifier;
        this.watchdogMicros = watchdogMicros;
    }

    /** It does nothing unless the environment names a socket. */
    static ServiceManager of(Map<String, String> environment) {
        String socket = environment.getOrDefault("NOTIFY_SOCKET", "");
        if (socket.isEmpty()) {
            return new ServiceManager(message -> {}, 0);
        }
        String micros = environment.getOrDefault("WATCHDOG_USEC", "");
        return new ServiceManager(
                message -> {
                    if (!NotifySocket.send(socket, message)) {
                        LOG.warn("Cannot send {} to the service manager at {}", message, socket);
                    }
                },
                micros.matches("[0-9]{1,18}") ? Long.parseLong(micros) : 0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If feeding fails, the watchdog says so.
    void ready(Supplier<CompletableFuture<?>> askLoops) {
        thread.execute(() -> notifier.accept("READY=1"));
        long periodMicros = watchdogMicros / FEEDS_PER_TIMEOUT;
        if (periodMicros > 0) {
            thread.scheduleWithFixedDelay(() -> feed(askLoops), 0, periodMicros, TimeUnit.MICROSECONDS);
        }
    }

    /** Feeds the watchdog if the loops have answered the last question, and then asks again. */
    void feed(Supplier<CompletableFuture<?>> askLoops) {
        if (answer.isDone()) {
            notifier.accept("WATCHDOG=1");
            answer = askLoops.get();
        } else {
            LOG.warn("An event loop does not answer, so the service manager's watchdog is not fed");
        }
    }

    void close() {
        thread.shutdownNow();
    }
}
