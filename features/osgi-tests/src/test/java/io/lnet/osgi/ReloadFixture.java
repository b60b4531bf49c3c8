package io.lnet.osgi;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import io.lnet.api.admin.Administration;
import io.lnet.api.admin.LndAdministration;
import io.lnet.api.admin.LndReloader;
import io.lnet.api.admin.LndStatus;
import io.lnet.api.admin.NiStatus;
import io.lnet.api.admin.Reload;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import javax.inject.Inject;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.util.tracker.ServiceTracker;

/**
 * A container's router under checked traffic, which runs on from test to test. Each test must leave the peers undisturbed,
 * and the router and every other bundle as they were, unless it calls {@link #endTraffic}.
 */
public abstract class ReloadFixture {
    static final List<NetType> LNDS = List.of(NetType.TCP, NetType.O2IB);

    private static final Map<NetType, LndBuild> SHIPPED = new EnumMap<>(NetType.class);
    private static SteadyTraffic traffic;

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    @Inject
    protected BundleContext context;

    private Administration routerBefore;
    private Map<String, BundleWiring> wiringBefore;

    @Before
    public void startTraffic() throws Exception {
        awaitNis(NiStatus.State.UP, NiStatus.State.UP);
        for (NetType type : LNDS) {
            if (!SHIPPED.containsKey(type)) {
                SHIPPED.put(
                        type,
                        LndBuild.read(URI.create(lndBundle(type).getLocation())
                                .toURL()
                                .openStream()));
            }
        }
        if (traffic == null) {
            traffic = new SteadyTraffic(topology());
        }
        routerBefore = service(Administration.class);
        wiringBefore = wiringOfOtherBundles();
    }

    @After
    public void nothingElseHasChanged() throws Exception {
        if (traffic != null) {
            assertUndisturbed();
            assertThat(service(Administration.class)).isSameAs(routerBefore);
            assertThat(wiringOfOtherBundles()).containsAllEntriesOf(wiringBefore);
        }
    }

    void assertUndisturbed() throws IOException {
        String noticed = traffic.noticed();
        if (!noticed.equals("[]")) {
            endTraffic();
            throw new AssertionError("the peers noticed " + noticed);
        }
    }

    String peersNoticed() throws IOException {
        return traffic.noticed();
    }

    static void endTraffic() {
        traffic.close();
        traffic = null;
    }

    static Topology topology() {
        return new Topology(Integer.getInteger("lnet.test.tcpPort"), Integer.getInteger("lnet.test.rdmaPort"));
    }

    static LndBuild shipped(NetType type) {
        return SHIPPED.get(type);
    }

    Path jar(LndBuild build) throws IOException {
        return build.writeTo(Files.createTempFile(folder.getRoot().toPath(), "my lnd", ".jar"));
    }

    Reload reload(NetType type, Path jar) throws Exception {
        return get(service(LndReloader.class).reload(type, jar));
    }

    /** Null while none serves. */
    LndStatus serving(NetType type) throws Exception {
        return get(service(LndAdministration.class).lnds()).stream()
                .filter(lnd -> lnd.netType() == type && lnd.state() == LndStatus.State.SERVING)
                .findFirst()
                .orElse(null);
    }

    void awaitServing(NetType type, String version) throws Exception {
        await(type + " " + version + " to serve", () -> {
            LndStatus lnd = serving(type);
            return lnd != null && lnd.version().equals(version);
        });
    }

    void awaitNis(NiStatus.State... expected) throws Exception {
        await(
                "the NIs to be " + List.of(expected),
                () -> get(service(Administration.class).nis()).stream()
                        .map(NiStatus::state)
                        .toList()
                        .equals(List.of(expected)));
    }

    /** The one bundle of that LND. */
    Bundle lndBundle(NetType type) {
        return bundle("io.lnet.lnd-" + type);
    }

    Bundle bundle(String symbolicName) {
        List<Bundle> bundles = bundles(symbolicName);
        assertThat(bundles).as(symbolicName).hasSize(1);
        return bundles.getFirst();
    }

    List<Bundle> bundles(String symbolicName) {
        return Arrays.stream(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .toList();
    }

    <T> T service(Class<T> type) throws InterruptedException {
        ServiceTracker<T, T> tracker = new ServiceTracker<>(context, type, null);
        tracker.open();
        try {
            T service = tracker.waitForService(SECONDS.toMillis(Command.PATIENCE_SECONDS));
            assertThat(service).as(type.getName()).isNotNull();
            return service;
        } finally {
            tracker.close();
        }
    }

    static <T> T get(CompletableFuture<T> future) throws Exception {
        return future.get(Command.PATIENCE_SECONDS, SECONDS);
    }

    /** The container has no event for these changes, so this asks until the answer is yes. */
    static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadlineNs = System.nanoTime() + SECONDS.toNanos(Command.PATIENCE_SECONDS / 2);
        while (!condition.call()) {
            assertThat(System.nanoTime() - deadlineNs)
                    .as("waiting for %s", what)
                    .isNegative();
            Thread.sleep(50);
        }
    }

    /** A refresh gives a bundle a new wiring. */
    private Map<String, BundleWiring> wiringOfOtherBundles() {
        Map<String, BundleWiring> wirings = new TreeMap<>();
        for (Bundle bundle : context.getBundles()) {
            if (!bundle.getSymbolicName().startsWith("io.lnet.lnd-")) {
                wirings.put(bundle.toString(), bundle.adapt(BundleWiring.class));
            }
        }
        return wirings;
    }
}
