package io.lnet.osgi;

import static io.lnet.api.NetType.O2IB;
import static io.lnet.api.NetType.TCP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.LndReloader;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.NiStatus.State;
import io.lnet.internal.admin.Reload;
import java.io.RandomAccessFile;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** How LNDs are replaced in any container. The fixture checks after each test that no peer noticed. */
public abstract class ReloadContract extends ReloadFixture {
    private static final String LIMIT_PROPERTY = "lnet.reload.activationSeconds";
    private static final int RELOADS = 30;

    @Test
    public void afterThirtyReloadsTheOldClassLoadersAreCollected() throws Exception {
        List<WeakReference<?>> old = new ArrayList<>();
        for (int i = 0; i < RELOADS; i++) {
            NetType type = LNDS.get(i % LNDS.size());
            old.add(loaderOf(lndBundle(type)));
            Reload reload = reload(type, null);

            assertThat(reload.toVersion()).isEqualTo(reload.fromVersion());
            assertThat(reload.connections()).isPositive();
            assertUndisturbed();
        }
        awaitCollection(old);
    }

    @Test
    public void aDifferentBuildTakesOverAndSoDoesTheEarlierOneAgain() throws Exception {
        for (NetType type : LNDS) {
            String main = type == TCP ? "io.lnet.lnd.tcp.TcpLnd" : "io.lnet.lnd.o2ib.O2ibLnd";

            assertThat(reload(type, jar(shipped(type).rebuilt("2.0.0"))).toVersion())
                    .isEqualTo("2.0.0");
            assertThat(lndBundle(type).loadClass(main)).hasPublicFields(LndBuild.MARK);
            assertUndisturbed();

            assertThat(reload(type, jar(shipped(type))).fromVersion()).isEqualTo("2.0.0");
            assertThat(serving(type).version()).isEqualTo(shipped(type).header("Bundle-Version"));
        }
    }

    @Test
    public void aRollbackGoesBackPastFreshCopiesAndOnlyOnce() throws Exception {
        LndReloader reloader = service(LndReloader.class);
        reload(TCP, jar(shipped(TCP).rebuilt("2.3.0")));
        reload(TCP, jar(shipped(TCP).rebuilt("2.4.0")));
        reload(TCP, null);
        assertThat(reloader.wayBack(TCP).previousVersion()).isEqualTo("2.3.0");

        Reload rollback = Waits.result(reloader.rollBack(TCP));

        assertThat(rollback.toVersion()).isEqualTo("2.3.0");
        assertThat(rollback.connections()).isPositive();
        assertThatThrownBy(() -> Waits.result(reloader.rollBack(TCP))).hasMessageContaining("no previous jar");
    }

    @Test
    public void anLndThatThrowsDuringItsProbationIsRolledBack() throws Exception {
        reload(TCP, jar(shipped(TCP).rebuilt("2.5.0")));
        reload(TCP, jar(shipped(TCP).withFault(FaultyLnd.THROWS_IN_SERVICE)));

        Waits.result(router().nis());

        Waits.until(
                "the rollback", () -> service(LndReloader.class).wayBack(TCP).lastCause() != null);
        assertThat(service(LndReloader.class).wayBack(TCP).lastCause()).contains("0.0.1 threw", "broken counters");
        assertThat(serving(TCP).version()).isEqualTo("2.5.0");
    }

    @Test
    public void reloadsAtOnceRunOneAfterAnother() throws Exception {
        LndReloader reloader = service(LndReloader.class);
        Path second = jar(shipped(TCP).rebuilt("2.2.0"));

        CompletableFuture<Reload> one = reloader.reload(TCP, jar(shipped(TCP).rebuilt("2.1.0")));
        CompletableFuture<Reload> other = reloader.reload(TCP, second);

        assertThat(Waits.result(other).fromVersion())
                .isEqualTo(Waits.result(one).toVersion());
        assertThat(lndBundle(TCP).getVersion()).hasToString("2.2.0");
    }

    @Test
    public void updateRestartAndRefreshAreLosslessToo() throws Exception {
        for (NetType type : LNDS) {
            long before = serving(type).reloads();
            Bundle bundle = lndBundle(type);

            bundle.update(Files.newInputStream(jar(shipped(type).rebuilt("3.0.0"))));
            assertUndisturbed();
            bundle.stop();
            bundle.start();
            assertUndisturbed();
            refresh(bundle);
            assertUndisturbed();

            assertThat(serving(type).version()).isEqualTo("3.0.0");
            assertThat(serving(type).reloads()).isEqualTo(before + 3);
        }
    }

    @Test
    public void aReloadedBundleCanBeUpdatedFromItsOwnLocation() throws Exception {
        Path jar = jar(shipped(TCP).rebuilt("3.1.0"));
        reload(TCP, jar);
        Files.delete(jar);

        lndBundle(TCP).update();

        assertThat(serving(TCP).version()).isEqualTo("3.1.0");
    }

    @Test
    public void anUpdateThatRefusesTheHandoverLeavesItForTheNext() throws Exception {
        Path tooOld = jar(shipped(TCP).withFault(FaultyLnd.TOO_OLD));
        Path good = jar(shipped(TCP));

        lndBundle(TCP).update(Files.newInputStream(tooOld));
        assertThat(serving(TCP)).isNull();
        lndBundle(TCP).update(Files.newInputStream(good));

        assertThat(serving(TCP)).isNotNull();
    }

    @Test
    public void whatIsNoLndForThatNetIsRefused() throws Exception {
        Path huge = folder.newFile().toPath();
        try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(65 << 20);
        }
        LndBuild router = LndBuild.read(
                URI.create(bundle("io.lnet.router").getLocation()).toURL().openStream());

        assertRefused(folder.getRoot().toPath().resolve("missing.jar"), "missing.jar does not exist");
        assertRefused(
                folder.getRoot().toPath(), "is no file that the router's user, " + System.getProperty("user.name"));
        assertRefused(huge, "larger than the limit of 64 MiB");
        assertRefused(Files.writeString(folder.newFile().toPath(), "text"), "is no jar");
        assertRefused(jar(shipped(TCP).withHeader("Bundle-SymbolicName", null)), "is no bundle");
        assertRefused(jar(shipped(TCP).withHeader("Bundle-Version", "new")), "cannot be installed");
        assertRefused(jar(router), "is no LND");
        assertRefused(jar(shipped(TCP).withHeader("Export-Package", "io.lnet.lnd.tcp")), "exports packages");
        assertRefused(jar(shipped(O2IB)), "is an LND for o2ib, not for tcp");
    }

    @Test
    public void anLndThatDoesNotStartIsRefused() throws Exception {
        assertRefused(jar(shipped(TCP).withHeader("Import-Package", "org.example.absent")), "does not resolve");
        assertRefused(
                jar(shipped(TCP).withHeader("Import-Package", "io.lnet.api.lnd;version=\"[1.0,2)\"")),
                "was built for another version of the LND contract");
        assertRefused(jar(shipped(TCP).withHeader("Bundle-Activator", "org.example.Absent")), "org.example.Absent");
        assertRefused(jar(shipped(TCP).withHeader("Service-Component", null)), "it published no LND");
        assertRefused(jar(shipped(TCP).withFault(FaultyLnd.THROWS)), "IllegalStateException: out of order");
        System.setProperty(LIMIT_PROPERTY, "2");
        try {
            assertRefused(jar(shipped(TCP).withFault(FaultyLnd.HANGS)), "did not start within 2 s");
        } finally {
            System.clearProperty(LIMIT_PROPERTY);
        }
    }

    @Test
    public void anLndThatRefusesOrFailsTheHandoverGivesItBack() throws Exception {
        long failed = serving(TCP).failedReloads();

        assertRefused(jar(shipped(TCP).withFault(FaultyLnd.TOO_OLD)), "reads only up to 0");
        assertRefused(jar(shipped(TCP).withFault(FaultyLnd.FAILS_LAST_COMMIT)), "broken commit");

        assertThat(serving(TCP).failedReloads()).isEqualTo(failed + 2);
    }

    @Test
    public void onlyAReloadMayRepeatANameAndVersion() throws Exception {
        Path twin = jar(shipped(TCP));
        reload(TCP, twin);

        assertThatThrownBy(() -> context.installBundle(twin.toUri().toString()))
                .isInstanceOf(BundleException.class)
                .hasMessageContaining("not unique");
    }

    @Test
    public void aReplacedProviderOrRouterComesBackAndLeavesNothingBehind() throws Exception {
        // In Karaf, a router outlives its replacement if it was offered an LND that threw, as in another test.
        replace("io.lnet.router");
        replaceAndCollectProviderAndRouter();
    }

    private void replaceAndCollectProviderAndRouter() throws Exception {
        for (String name : List.of("io.lnet.iwarp", "io.lnet.router")) {
            WeakReference<ClassLoader> old = loaderOf(bundle(name));
            List<String> threads = routerThreads();

            replace(name);

            reload(O2IB, null);
            assertUndisturbed();
            assertThat(routerThreads()).isEqualTo(threads);
            awaitCollection(List.of(old));
        }
    }

    /** It holds in plain Felix only. */
    void collectRouterThatMetAThrowingLnd() throws Exception {
        assertRefused(jar(shipped(TCP).withFault(FaultyLnd.THROWS)), "out of order");
        replaceAndCollectProviderAndRouter();
    }

    /** It takes the whole grace period, so one container runs it. */
    void outlastGracePeriod() throws Exception {
        lndBundle(TCP).stop();
        assertThat(Waits.result(service(LndAdministration.class).lnds()))
                .anyMatch(lnd -> lnd.netType() == TCP && lnd.state() == LndStatus.State.AWAITING_SUCCESSOR);
        assertThatThrownBy(() -> reload(TCP, null)).hasMessageContaining("no tcp LND is running");

        awaitNis(State.PENDING, State.UP);
        assertThat(peersNoticed()).isNotEqualTo("[]");
        endTraffic();
        Waits.until(
                "every message to end",
                () -> Waits.result(router().statistics()).messagesInUse() == 0);

        reload(TCP, jar(shipped(TCP)));
        startTraffic();
        assertThat(lndBundle(TCP).getState()).isEqualTo(Bundle.ACTIVE);
    }

    private void replace(String name) throws Exception {
        endTraffic();
        bundle(name).update();
        refresh(bundle(name));
        startTraffic();
    }

    private void refresh(Bundle bundle) throws Exception {
        CompletableFuture<Void> refreshed = new CompletableFuture<>();
        context.getBundle(0)
                .adapt(FrameworkWiring.class)
                .refreshBundles(List.of(bundle), _ -> refreshed.complete(null));
        Waits.result(refreshed);
    }

    private void assertRefused(Path jar, String why) throws Exception {
        Bundle[] bundles = context.getBundles();
        String version = serving(TCP).version();

        assertThatThrownBy(() -> reload(TCP, jar))
                .cause()
                .isInstanceOf(HandoverException.class)
                .hasMessageContaining(why);

        assertThat(context.getBundles()).containsExactlyInAnyOrder(bundles);
        assertThat(Waits.result(service(LndAdministration.class).lnds())).hasSameSizeAs(LNDS);
        assertThat(serving(TCP).version()).isEqualTo(version);
        assertUndisturbed();
    }

    private static List<String> routerThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(thread -> thread.getName().replaceAll("\\d", ""))
                .filter(name -> name.startsWith("lnet-"))
                .sorted()
                .toList();
    }

    private static WeakReference<ClassLoader> loaderOf(Bundle bundle) {
        return new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader());
    }

    private static void awaitCollection(List<WeakReference<?>> old) throws Exception {
        Waits.until("the old code to be collected", () -> {
            System.gc();
            return old.stream().allMatch(one -> one.refersTo(null));
        });
    }
}
