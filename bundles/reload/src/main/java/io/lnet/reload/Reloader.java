package io.lnet.reload;

import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.Reload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which bundle serves each net type: the one installed last. A reload is on trial until its handover has succeeded,
 * so after a crash {@link #recover} either undoes it or finishes it. One thread calls.
 */
final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
    private static final int ROUTER_SECONDS = 60;

    private final BundleContext context;
    private final LndAdministration router;
    private final ServiceComponentRuntime components;
    private final JarStore store;
    private final PreviousJars previousJars;
    private final Set<Long> updatedBundles = new HashSet<>();
    private final Set<Long> faultyBundles = new HashSet<>();

    Reloader(BundleContext context, LndAdministration router, ServiceComponentRuntime components, Disk disk) {
        this.context = context;
        this.router = router;
        this.components = components;
        String karafBase = context.getProperty("karaf.base");
        Path root = karafBase == null ? context.getDataFile("lnds").toPath() : Path.of(karafBase, "lnds");
        store = new JarStore(root, karafBase == null ? null : Path.of(karafBase, "deploy"), disk);
        previousJars = new PreviousJars(root.resolve("previous"), disk, InstantSource.system());
    }

    PreviousJars previousJars() {
        return previousJars;
    }

    Reload reload(NetType type, @Nullable Path file) throws IOException, BundleException, InterruptedException {
        Bundle current = current(running(type));
        LndJar jar;
        if (file != null) {
            jar = LndJar.read(file);
        } else if (current != null) {
            jar = LndJar.copyOf(current);
        } else {
            throw new HandoverException("no " + type + " LND is running, so there is none to copy. Name a jar.");
        }
        return install(type, jar, router::replace, file == null ? null : current);
    }

    /** The jar serves afterwards, with the connections or without. */
    Reload force(NetType type, LndJar jar) throws IOException, BundleException, InterruptedException {
        return install(type, jar, router::force, null);
    }

    private Reload install(
            NetType type, LndJar jar, Function<Lnd, CompletableFuture<Reload>> handOver, @Nullable Bundle toKeep)
            throws IOException, BundleException, InterruptedException {
        List<Bundle> predecessors = Stream.concat(
                        running(type).stream().map(RunningLnd::bundle),
                        Stream.of(context.getBundles()).filter(jar::hasNameOf))
                .distinct()
                .toList();
        String location = store.addOnTrial(jar, origin(predecessors));
        IncomingBundle candidate = new IncomingBundle(context, components, jar, location);
        Reload reload;
        try {
            candidate.install(predecessors);
            reload = await(handOver.apply(candidate.activate(type)));
        } catch (BundleException | InterruptedException | RuntimeException e) {
            if (candidate.discard()) {
                store.remove(location);
            }
            throw e;
        }
        try {
            if (toKeep != null) {
                previousJars.keep(
                        type,
                        LndJar.copyOf(toKeep),
                        toKeep.getVersion().toString(),
                        reload.toVersion(),
                        !faultyBundles.contains(toKeep.getBundleId()));
            }
            candidate.bundle().start();
            store.endTrial(location);
            retire(predecessors, candidate.bundle(), jar);
        } catch (IOException | BundleException e) {
            throw new HandoverException("the new LND serves, but the old may return at a restart: " + Causes.of(e));
        }
        return reload;
    }

    /** Undoes the reloads that a crash left on trial, and finishes the others. */
    void recover() throws IOException, BundleException, InterruptedException {
        for (Bundle bundle : context.getBundles()) {
            if (store.isOnTrial(bundle.getLocation())) {
                LOG.info("Removing {}, whose reload did not finish", bundle);
                uninstall(bundle);
            } else if (isHalfRetired(bundle)) {
                uninstall(bundle);
            }
        }
        store.keepOnly(Stream.of(context.getBundles()).map(Bundle::getLocation).toList());
        for (NetType type : NetType.values()) {
            settle(type);
        }
    }

    /** Felix stops a bundle for good before it uninstalls it. After a crash in between, {@link #settle} cannot see it. */
    private boolean isHalfRetired(Bundle bundle) {
        return !bundle.adapt(BundleStartLevel.class).isPersistentlyStarted()
                && Stream.of(context.getBundles())
                        .filter(later -> later.compareTo(bundle) > 0
                                && Objects.equals(later.getSymbolicName(), bundle.getSymbolicName()))
                        .map(Bundle::getLocation)
                        .anyMatch(location -> store.holds(location) && !store.isOnTrial(location));
    }

    /** The router never goes back by itself to an LND that has thrown, whose last task may even be what throws. */
    void threw(long bundleId) {
        faultyBundles.add(bundleId);
    }

    void updated(long bundleId) {
        updatedBundles.add(bundleId);
    }

    /** That bundle, which may or may not be an LND, has started. */
    void started(long bundleId) throws IOException, BundleException, InterruptedException {
        for (RunningLnd arrival : RunningLnd.all(context)) {
            Bundle bundle = arrival.bundle();
            if (bundle.getBundleId() == bundleId) {
                settle(arrival.lnd().netType());
                if (updatedBundles.remove(bundleId) && !JarStore.wasUpdatedFromMaven(bundle) && serves(arrival)) {
                    store.standIn(LndJar.copyOf(bundle), store.originOf(bundle));
                }
            }
        }
    }

    /** Where several LNDs of a type run, as after a jar was deployed or a feature upgraded, hands over to the latest. */
    private void settle(NetType type) throws IOException, BundleException, InterruptedException {
        List<RunningLnd> running = running(type);
        if (running.size() < 2) {
            return;
        }
        List<Bundle> reloaded = running.stream()
                .map(RunningLnd::bundle)
                .filter(bundle -> store.holds(bundle.getLocation()))
                .toList();
        RunningLnd latest = running.reversed().stream()
                .filter(one -> reloaded.stream()
                        .noneMatch(own -> one.bundle().getLocation().equals(store.originOf(own))))
                .findFirst()
                .orElse(running.getLast());
        if (!serves(latest)) {
            await(router.replace(latest.lnd()));
        }
        Bundle winner = latest.bundle();
        if (reloaded.contains(winner)) {
            List<Bundle> older = running.stream()
                    .map(RunningLnd::bundle)
                    .filter(bundle -> bundle.compareTo(winner) < 0)
                    .toList();
            retire(older, winner, LndJar.copyOf(winner));
        } else if (JarStore.isFromMaven(winner.getLocation())) {
            for (Bundle superseded : reloaded) {
                uninstall(superseded);
            }
        }
    }

    /** The bundles go last, so that a crash leaves {@link #settle} a sign that there is more to do. */
    private void retire(List<Bundle> predecessors, Bundle successor, LndJar jar) throws IOException, BundleException {
        store.standIn(jar, store.originOf(successor));
        for (Bundle predecessor : predecessors) {
            store.undeploy(predecessor.getSymbolicName());
            uninstall(predecessor);
        }
    }

    private void uninstall(Bundle bundle) throws BundleException, IOException {
        try {
            bundle.uninstall();
        } catch (IllegalStateException e) {
            LOG.debug("{} has gone already", bundle, e);
        }
        updatedBundles.remove(bundle.getBundleId());
        faultyBundles.remove(bundle.getBundleId());
        store.remove(bundle.getLocation());
    }

    private @Nullable String origin(List<Bundle> predecessors) {
        return predecessors.stream()
                .map(store::originOf)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** The bundle that serves, or the latest if no NI needs any. */
    private @Nullable Bundle current(List<RunningLnd> running) throws InterruptedException {
        for (RunningLnd one : running) {
            if (serves(one)) {
                return one.bundle();
            }
        }
        return running.isEmpty() ? null : running.getLast().bundle();
    }

    private List<RunningLnd> running(NetType type) {
        return RunningLnd.all(context).stream()
                .filter(one -> one.lnd().netType() == type
                        && !store.isOnTrial(one.bundle().getLocation()))
                .toList();
    }

    private boolean serves(RunningLnd one) throws InterruptedException {
        return await(router.serves(one.lnd()));
    }

    private static <T> T await(CompletableFuture<T> answer) throws InterruptedException {
        try {
            return answer.get(ROUTER_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new HandoverException("the handover failed: " + Causes.of(e));
        } catch (TimeoutException e) {
            throw new HandoverException("the router's event loops did not answer within " + ROUTER_SECONDS + " s");
        }
    }
}
