package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndReloader;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.NiStatus.State;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.observe.TrafficReport;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.Before;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

/** What the bundles do in any container. */
public abstract class ContainerContract extends ContainerFixture {
    private static final String TCP_LND = "io.lnet.lnd-tcp";
    private static final String O2IB_LND = "io.lnet.lnd-o2ib";
    private static final String POLICY = "io.lnet.policy-health-credits";

    @Before
    public void awaitRouter() throws Exception {
        awaitNis(State.UP, State.UP);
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
            assertThat(bundle(name).getHeaders().get(Constants.EXPORT_PACKAGE))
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
        Bundle router = bundle("io.lnet.router");
        router.stop();
        bundle(TCP_LND).stop();
        bundle(O2IB_LND).stop();

        router.start();
        awaitNis(State.PENDING, State.PENDING);
        assertThat(router().started()).isNotDone();
        bundle(O2IB_LND).start();
        awaitNis(State.PENDING, State.UP);
        bundle(TCP_LND).start();
        awaitNis(State.UP, State.UP);

        assertRoutesTraffic();
    }

    @Test
    public void theSameRouterRoutesAfterItsLndsAreStoppedAndStarted() throws Exception {
        Administration before = router();
        assertRoutesTraffic();

        for (String lnd : List.of(TCP_LND, O2IB_LND)) {
            bundle(lnd).stop();
            bundle(lnd).start();
        }
        awaitNis(State.UP, State.UP);

        assertRoutesTraffic();
        assertThat(router()).isSameAs(before);
    }

    @Test
    public void theProvidersOutliveTheLndThatUsesThem() throws Exception {
        Set<Object> before = providers(null);

        bundle(O2IB_LND).stop();
        bundle(O2IB_LND).start();

        assertThat(providers(null)).isNotEmpty().isEqualTo(before);
    }

    @Test
    public void newSettingsDoNotReplaceTheIwarpProvider() throws Exception {
        Set<Object> before = providers(null);
        ConfigurationAdmin admin = context.getService(context.getServiceReference(ConfigurationAdmin.class));
        Configuration settings = admin.getConfiguration("io.lnet.iwarp", "?");

        settings.update(FrameworkUtil.asDictionary(Map.of("crc", "true")));
        Waits.until("the settings", () -> !providers("(crc=true)").isEmpty());
        Set<Object> after = providers(null);
        settings.delete();
        Waits.until("the defaults", () -> providers("(crc=true)").isEmpty());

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
        bundle(POLICY).stop();
        assertRoutesTraffic();
        bundle(POLICY).start();
        assertRoutesTraffic();
    }

    @Test
    public void theExampleLndIsInstalledConfiguredAndReloadedUnderTraffic() throws Exception {
        Path jar = Path.of(System.getProperty(EXAMPLE_LND));
        LndReloader reloader = service(LndReloader.class);
        Management management = service(Management.class);
        RouterConfig before = Waits.result(management.config());
        Waits.result(reloader.reload(NetType.GIP, jar));
        assertThat(service(ConfigFormat.class).lnds())
                .map(TunableTable::netType)
                .contains(NetType.GIP);
        Stream<NiConfig> added = Topology.EXAMPLE_GATEWAYS.stream().map(nid -> NiConfig.of(Nid.parse(nid)));
        NiConfig[] nis = Stream.concat(before.nis().stream(), added).toArray(NiConfig[]::new);
        Waits.result(management.update(config -> config.withNis(nis)));
        Process peers = Traffic.java("io.lnet.osgi.ExamplePeers")
                .redirectErrorStream(true)
                .start();
        try {
            for (int i = 0; i < 5; i++) {
                long routed = routedBytes();
                Waits.until("more traffic", () -> routedBytes() > routed + Peers.TOTAL_BYTES / 3);
                assertThat(Waits.result(reloader.reload(NetType.GIP, jar)).connections())
                        .isEqualTo(4);
            }
            peers.getOutputStream().close();
            assertThat(peers.waitFor(Command.PATIENCE_SECONDS, TimeUnit.SECONDS))
                    .isTrue();
            assertThat(peers.exitValue())
                    .as(new String(peers.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .isZero();
        } finally {
            peers.destroyForcibly();
            Waits.result(management.update(config -> before));
            bundle("io.lnet.lnd-example").uninstall();
        }
    }

    @Test
    public void trafficIsAccountedAndRoutedWhileTheObserversComeAndGo() throws Exception {
        List<String> observers = List.of("io.lnet.traffic", "io.lnet.capture", "io.lnet.events");
        for (String name : observers) {
            bundle(name).stop();
        }
        assertRoutesTraffic();
        for (String name : observers) {
            bundle(name).start();
        }
        TrafficAccounts accounts = service(TrafficAccounts.class);
        assertRoutesTraffic();

        assertThat(Waits.result(accounts.report(Grouping.FLOW)).rows().stream()
                        .mapToLong(TrafficReport.Row::bytes)
                        .sum())
                .isBetween(Peers.TOTAL_BYTES, Peers.TOTAL_BYTES + 10_000);
    }

    private void assertRoutesTraffic() throws Exception {
        long before = routedBytes();
        Traffic.sendThroughRouter(topology());
        // The router counts a message when its send ends, which may be after the peer has it.
        Waits.until("the router's count", () -> routedBytes() - before, bytes -> bytes >= Peers.TOTAL_BYTES);
    }

    private long routedBytes() throws Exception {
        return Waits.result(router().statistics()).route().length();
    }
}
