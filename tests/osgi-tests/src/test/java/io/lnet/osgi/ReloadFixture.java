package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.LndReloader;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.Reload;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/**
 * A container's router under checked traffic, which runs on from test to test. Each test must leave the peers undisturbed,
 * and the router and every other bundle as they were, unless it calls {@link #endTraffic}.
 */
public abstract class ReloadFixture extends ContainerFixture {
    static final List<NetType> LNDS = List.of(NetType.TCP, NetType.O2IB);

    private static final Map<NetType, LndBuild> SHIPPED = new EnumMap<>(NetType.class);
    private static SteadyTraffic traffic;

    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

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
        routerBefore = router();
        wiringBefore = wiringOfOtherBundles();
    }

    @After
    public void nothingElseHasChanged() throws Exception {
        if (traffic != null) {
            assertUndisturbed();
            assertThat(router()).isSameAs(routerBefore);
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

    static LndBuild shipped(NetType type) {
        return SHIPPED.get(type);
    }

    Path jar(LndBuild build) throws IOException {
        return build.writeTo(Files.createTempFile(folder.getRoot().toPath(), "my lnd", ".jar"));
    }

    Reload reload(NetType type, Path jar) throws Exception {
        return Waits.result(service(LndReloader.class).reload(type, jar));
    }

    /** Null while none serves. */
    LndStatus serving(NetType type) throws Exception {
        return Waits.result(service(LndAdministration.class).lnds()).stream()
                .filter(lnd -> lnd.netType() == type && lnd.state() == LndStatus.State.SERVING)
                .findFirst()
                .orElse(null);
    }

    void awaitServing(NetType type, String version) throws Exception {
        Waits.until(type + " " + version + " to serve", () -> {
            LndStatus lnd = serving(type);
            return lnd != null && lnd.version().equals(version);
        });
    }

    /** The one bundle of that LND. */
    Bundle lndBundle(NetType type) {
        return bundle("io.lnet.lnd-" + type);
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
