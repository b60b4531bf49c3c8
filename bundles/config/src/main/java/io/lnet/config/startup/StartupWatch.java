package io.lnet.config.startup;

import io.lnet.api.config.ConfigException;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.ConfigFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the administrator and the service manager how the start on the configured file ended. */
@Component(service = {})
public final class StartupWatch {
    private static final Logger LOG = LoggerFactory.getLogger(StartupWatch.class);
    private static final int PATIENCE_SECONDS = 30;

    private final BundleContext context;
    private final ServiceManager manager = ServiceManager.of(System.getenv());
    private final CompletableFuture<Boolean> overdue = new CompletableFuture<>();
    private volatile boolean stopped;

    @Activate
    @SuppressWarnings("FutureReturnValueIgnored") // The last stage handles every failure.
    public StartupWatch(BundleContext context, @Reference Administration router, @Reference ConfigFormat format) {
        this.context = context;
        if (format.startupFiles().isEmpty()) {
            return;
        }
        CompletableFuture<Void> started = router.started();
        started.thenCompose(done -> router.nis())
                .thenAccept(nis -> {
                    LOG.info("LNet router ready: {}", describe(nis));
                    // The answer passes through every loop.
                    manager.ready(router::nis);
                })
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        fail(failure);
                    }
                });
        overdue.completeOnTimeout(true, PATIENCE_SECONDS, TimeUnit.SECONDS).thenAccept(late -> {
            if (late && !started.isDone()) {
                router.nis().thenAccept(nis -> LOG.warn("The router is still starting: {}", describe(nis)));
            }
        });
    }

    @Deactivate
    void deactivate() {
        stopped = true;
        // This ends the timer, which would keep a replaced router's classes loaded.
        overdue.complete(false);
        manager.close();
    }

    private void fail(Throwable failure) {
        if (stopped) {
            return;
        }
        Throwable cause = failure instanceof CompletionException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
        StartupFailure.report(
                context, cause instanceof ConfigException ? String.valueOf(cause.getMessage()) : cause.toString());
    }

    private static String describe(List<NiStatus> nis) {
        return nis.isEmpty()
                ? "no NIs"
                : nis.stream().map(StartupWatch::describe).collect(Collectors.joining(", "));
    }

    private static String describe(NiStatus ni) {
        String name = ni.nid() != null ? ni.nid().toString() : ni.config().label();
        return ni.state() == NiStatus.State.UP ? name + " up" : name + " not up (" + ni.reason() + ")";
    }
}
