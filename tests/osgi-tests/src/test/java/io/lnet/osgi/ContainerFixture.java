package io.lnet.osgi;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ops4j.pax.exam.CoreOptions.composite;
import static org.ops4j.pax.exam.CoreOptions.systemProperty;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.inject.Inject;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.util.tracker.ServiceTracker;

/** A container with a router. The tests run inside it, under JUnit 4 since Pax Exam knows no later one. */
public abstract class ContainerFixture {
    static final String EXAMPLE_LND = "lnet.exampleLnd";
    private static final String TCP_PORT = "lnet.test.tcpPort";
    private static final String RDMA_PORT = "lnet.test.rdmaPort";

    @Inject
    protected BundleContext context;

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
                systemProperty(EXAMPLE_LND).value(System.getProperty(EXAMPLE_LND)),
                bundleHolding("net.bytebuddy.ByteBuddy"),
                bundleHolding("org.assertj.core.api.Assertions"));
    }

    private static Option bundleHolding(String className) throws ClassNotFoundException {
        return CoreOptions.bundle(Class.forName(className)
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString());
    }

    static Topology topology() {
        return new Topology(Integer.getInteger(TCP_PORT), Integer.getInteger(RDMA_PORT));
    }

    Administration router() throws InterruptedException {
        return service(Administration.class);
    }

    void awaitNis(NiStatus.State... expected) throws Exception {
        Waits.until(
                "the NIs to be " + List.of(expected),
                () -> Waits.result(router().nis()),
                nis -> nis.stream().map(NiStatus::state).toList().equals(List.of(expected)));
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
}
