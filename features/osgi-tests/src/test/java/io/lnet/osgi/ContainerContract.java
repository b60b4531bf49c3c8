package io.lnet.osgi;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.composite;
import static org.ops4j.pax.exam.CoreOptions.systemProperty;

import io.lnet.api.admin.Administration;
import io.lnet.api.admin.NiStatus;
import io.lnet.api.admin.NiStatus.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.inject.Inject;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.util.tracker.ServiceTracker;

/** What the bundles do in any container. The tests run inside it, under JUnit 4 since Pax Exam knows no later one. */
public abstract class ContainerContract {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    static final String TCP_PORT = "lnet.test.tcpPort";
    private static final String RDMA_PORT = "lnet.test.rdmaPort";
    private static final String TCP_LND = "io.lnet.lnd-tcp";
    private static final String O2IB_LND = "io.lnet.lnd-o2ib";
    private static final String POLICY = "io.lnet.policy-health-credits";

    @Inject
    protected BundleContext context;

    private ServiceTracker<Administration, Administration> routers;

    /** Configures the router in the container, and gives the tests what they need there. */
    static Option routerAndTestSupport() throws IOException, ClassNotFoundException {
        Topology topology = Topology.onFreePorts();
        // The path of a Unix socket is short, so this cannot be under target/.
        Path data = Files.createTempDirectory("lnet");
        Path config = topology.writeRouterConfig(data);
        data.toFile().deleteOnExit();
        config.toFile().deleteOnExit();
        return composite(
                systemProperty("lnet.config").value(config.toString()),
                systemProperty("lnet.data").value(data.toString()),
                systemProperty(TCP_PORT).value(Integer.toString(topology.tcpPort())),
                systemProperty(RDMA_PORT).value(Integer.toString(topology.rdmaPort())),
                systemProperty(Traffic.CLASS_PATH_PROPERTY).value(System.getProperty("java.class.path")),
                systemProperty(PolicyContract.EXAMPLE_JAR).value(System.getProperty(PolicyContract.EXAMPLE_JAR)),
                bundleHolding("net.bytebuddy.ByteBuddy"),
                bundleHolding("org.assertj.core.api.Assertions"));
    }

    private static Option bundleHolding(String className) throws ClassNotFoundException {
        return bundle(Class.forName(className)
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString());
    }

    @Before
    public void awaitRouter() throws Exception {
        routers = new ServiceTracker<>(context, Administration.class, null);
        routers.open();
        awaitNis(State.UP, State.UP);
    }

    @After
    public void releaseRouter() {
        routers.close();
    }

    @Test
    public void everyBundleIsActive() throws Exception {
        for (Bundle bundle : context.getBundles()) {
            if ((bundle.adapt(BundleRevision.class).getTypes() & BundleRevision.TYPE_FRAGMENT) == 0) {
                assertThat(bundle.getState()).as(bundle.getSymbolicName()).isEqualTo(Bundle.ACTIVE);
            }
        }
    }

    @Test
    public void replaceableBundlesExportNothing() {
        for (String name : List.of(TCP_LND, O2IB_LND, POLICY)) {
            assertThat(installed(name).getHeaders().get(Constants.EXPORT_PACKAGE))
                    .as(name)
                    .isNull();
        }
    }

    @Test
    public void routesBetweenTcpAndO2ib() throws Exception {
        assertRoutesTraffic();
    }

    @Test
    public void aConfiguredNiWaitsForItsLnd() throws Exception {
        Bundle router = installed("io.lnet.router");
        router.stop();
        installed(TCP_LND).stop();
        installed(O2IB_LND).stop();

        router.start();
        awaitNis(State.PENDING, State.PENDING);
        assertThat(router().started()).isNotDone();
        installed(O2IB_LND).start();
        awaitNis(State.PENDING, State.UP);
        installed(TCP_LND).start();
        awaitNis(State.UP, State.UP);

        assertRoutesTraffic();
    }

    @Test
    public void theSameRouterRoutesAfterItsLndsAreStoppedAndStarted() throws Exception {
        Administration before = router();
        assertRoutesTraffic();

        for (String lnd : List.of(TCP_LND, O2IB_LND)) {
            installed(lnd).stop();
            installed(lnd).start();
        }
        awaitNis(State.UP, State.UP);

        assertRoutesTraffic();
        assertThat(router()).isSameAs(before);
    }

    @Test
    public void theProvidersOutliveTheLndThatUsesThem() throws Exception {
        Set<Object> before = providers(null);

        installed(O2IB_LND).stop();
        installed(O2IB_LND).start();

        assertThat(providers(null)).isNotEmpty().isEqualTo(before);
    }

    @Test
    public void newSettingsDoNotReplaceTheIwarpProvider() throws Exception {
        Set<Object> before = providers(null);
        ConfigurationAdmin admin = context.getService(context.getServiceReference(ConfigurationAdmin.class));
        Configuration settings = admin.getConfiguration("io.lnet.iwarp", "?");

        settings.update(FrameworkUtil.asDictionary(Map.of("crc", "true")));
        RailRig.until("the settings", () -> !providers("(crc=true)").isEmpty());
        Set<Object> after = providers(null);
        settings.delete();
        RailRig.until("the defaults", () -> providers("(crc=true)").isEmpty());

        assertThat(after).isEqualTo(before);
    }

    /** It gives each service back at once, so that it is not what keeps one alive. */
    private Set<Object> providers(String filter) throws InvalidSyntaxException {
        Set<Object> providers = new HashSet<>();
        ServiceReference<?>[] found = context.getAllServiceReferences("io.lnet.verbs.VerbsProvider", filter);
        for (ServiceReference<?> reference : found == null ? new ServiceReference<?>[0] : found) {
            providers.add(context.getService(reference));
            context.ungetService(reference);
        }
        return providers;
    }

    @Test
    public void routesWithoutAPolicyAndAfterItReturns() throws Exception {
        installed(POLICY).stop();
        assertRoutesTraffic();
        installed(POLICY).start();
        assertRoutesTraffic();
    }

    private void assertRoutesTraffic() throws Exception {
        long before = routedBytes();
        Traffic.sendThroughRouter(new Topology(Integer.getInteger(TCP_PORT), Integer.getInteger(RDMA_PORT)));
        assertThat(routedBytes() - before).isGreaterThanOrEqualTo(Peers.TOTAL_BYTES);
    }

    private long routedBytes() throws Exception {
        return router().statistics().get(PATIENCE.toSeconds(), SECONDS).route().length();
    }

    /** The router has no event for a change of state, so this asks until the states are those expected. */
    private void awaitNis(State... expected) throws Exception {
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            List<NiStatus> nis = router().nis().get(PATIENCE.toSeconds(), SECONDS);
            if (nis.stream().map(NiStatus::state).toList().equals(List.of(expected))) {
                return;
            }
            assertThat(System.nanoTime() - deadlineNs)
                    .as("waiting for %s: %s", List.of(expected), nis)
                    .isNegative();
            Thread.sleep(20);
        }
    }

    private Administration router() throws InterruptedException {
        Administration router = routers.waitForService(PATIENCE.toMillis());
        assertThat(router).as("the router's service").isNotNull();
        return router;
    }

    private Bundle installed(String symbolicName) {
        return Arrays.stream(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .findFirst()
                .orElseThrow();
    }
}
