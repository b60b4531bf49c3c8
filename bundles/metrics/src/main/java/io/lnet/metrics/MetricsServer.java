package io.lnet.metrics;

import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves {@code /metrics}. */
final class MetricsServer implements AutoCloseable {
    private static final Pattern LISTEN = Pattern.compile("(?:(.+):)?([0-9]{1,5})");
    private static final int MAX_PORT = 65_535;
    private static final int PATIENCE_SECONDS = 3;
    private static final int REQUEST_SECONDS = 10;

    private final Scrape.Sources sources;
    private final HTTPServer server;
    private @Nullable Scrape scrape;

    MetricsServer(InetSocketAddress address, Scrape.Sources sources) throws IOException {
        this(address, sources, CompletableFuture.delayedExecutor(REQUEST_SECONDS, TimeUnit.SECONDS, Runnable::run));
    }

    MetricsServer(InetSocketAddress address, Scrape.Sources sources, Executor atDeadline) throws IOException {
        this.sources = sources;
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register((MultiCollector) this::collect);
        server = HTTPServer.builder()
                .inetAddress(address.getAddress())
                .port(address.getPort())
                .registry(registry)
                .executorService(new RequestThreads(atDeadline))
                .buildAndStart();
    }

    /** Reads {@code PORT}, which is on loopback, or {@code ADDRESS:PORT}. */
    static InetSocketAddress address(String text) throws IOException {
        Matcher parts = LISTEN.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > MAX_PORT) {
            throw new IOException("expected PORT or ADDRESS:PORT, with a port from 1 to " + MAX_PORT);
        }
        return new InetSocketAddress(
                InetAddress.getByName(Objects.requireNonNullElse(parts.group(1), "127.0.0.1")), port);
    }

    int port() {
        return server.getPort();
    }

    private MetricSnapshots collect() {
        Scrape current = ask();
        current.answered()
                .exceptionally(failure -> null)
                .completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        return current.metrics();
    }

    /** Scrapes share the questions that are still open, so that they do not pile up behind a loop that hangs. */
    private synchronized Scrape ask() {
        if (scrape == null || scrape.answered().isDone()) {
            scrape = new Scrape(sources);
        }
        return scrape;
    }

    @Override
    public void close() {
        server.close();
    }
}
