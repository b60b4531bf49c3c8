package io.lnet.reload;

import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.LndReloader;
import io.lnet.internal.admin.Reload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleException;
import org.osgi.framework.BundleListener;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs reloads, and what follows from LNDs that arrive in other ways, one at a time on a thread of its own. */
@Component(service = LndReloader.class, immediate = true)
public final class ReloadComponent implements LndReloader {
    private static final Logger LOG = LoggerFactory.getLogger(ReloadComponent.class);
    private static final int STOP_SECONDS = 5;

    private final ExecutorService worker = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("lnet-reload").daemon().factory());
    private final BundleContext context;
    private final Reloader reloader;
    private final Rollbacks rollbacks;
    private final Runnable stopWatching;

    /** So that an LND which throws for every message queues one chore. */
    private final Set<Lnd> awaitingJudgement = ConcurrentHashMap.newKeySet();

    /** Asynchronous, so that it hears of a start only after the router has been offered the bundle's LND. */
    private final BundleListener listener = this::bundleChanged;

    private volatile boolean stopped;

    @FunctionalInterface
    private interface Chore {
        void run() throws IOException, BundleException, InterruptedException;
    }

    @Activate
    public ReloadComponent(
            BundleContext context, @Reference LndAdministration router, @Reference ServiceComponentRuntime components) {
        this.context = context;
        reloader = new Reloader(context, router, components, new Disk());
        rollbacks = new Rollbacks(reloader);
        context.addBundleListener(listener);
        later(reloader::recover);
        stopWatching = router.watchFailures(this::lndThrew);
    }

    @Override
    public CompletableFuture<Reload> reload(NetType type, @Nullable Path jar) {
        return CompletableFuture.supplyAsync(() -> replace(type, () -> reloader.reload(type, jar)), worker);
    }

    @Override
    public CompletableFuture<Reload> rollBack(NetType type) {
        return CompletableFuture.supplyAsync(() -> replace(type, () -> rollbacks.rollBack(type)), worker);
    }

    @Override
    public WayBack wayBack(NetType type) {
        return rollbacks.wayBack(type);
    }

    /** It does not interrupt the worker, which would close the framework's files under it. */
    @Deactivate
    void deactivate() throws InterruptedException {
        stopped = true;
        stopWatching.run();
        context.removeBundleListener(listener);
        worker.shutdown();
        if (!worker.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
            LOG.warn("A reload is still under way; the next start finishes or undoes it");
        }
    }

    private Reload replace(NetType type, Callable<Reload> replacement) {
        String why;
        try {
            if (stopped) {
                throw new HandoverException("the router is stopping");
            }
            return replacement.call();
        } catch (HandoverException e) {
            why = String.valueOf(e.getMessage());
        } catch (Exception e) {
            why = Causes.of(e);
        }
        LOG.warn("The reload of the {} LND failed: {}", type, why);
        throw new HandoverException(why);
    }

    private void lndThrew(Lnd lnd, String cause) {
        if (awaitingJudgement.add(lnd)) {
            later(() -> {
                awaitingJudgement.remove(lnd);
                for (RunningLnd running : RunningLnd.all(context)) {
                    if (running.lnd().equals(lnd)) {
                        rollbacks.threw(running, cause);
                    }
                }
            });
        }
    }

    private void bundleChanged(BundleEvent event) {
        long bundleId = event.getBundle().getBundleId();
        if (event.getType() == BundleEvent.UPDATED) {
            later(() -> reloader.updated(bundleId));
        } else if (event.getType() == BundleEvent.STARTED) {
            later(() -> reloader.started(bundleId));
        }
    }

    private void later(Chore chore) {
        try {
            worker.execute(() -> runUnlessStopped(chore));
        } catch (RejectedExecutionException stopping) {
            LOG.debug("An LND changed while the router was stopping", stopping);
        }
    }

    private void runUnlessStopped(Chore chore) {
        try {
            if (!stopped) {
                chore.run();
            }
        } catch (IOException | BundleException | InterruptedException | RuntimeException e) {
            LOG.warn("Cannot settle which LND serves: {}", Causes.of(e));
        }
    }
}
