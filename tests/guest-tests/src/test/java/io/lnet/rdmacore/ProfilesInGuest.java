package io.lnet.rdmacore;

import static io.lnet.rdmacore.ProfileSite.finish;
import static io.lnet.rdmacore.ProfileSite.start;
import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.guest.Shell;
import io.lnet.guest.SoftRoce;
import io.lnet.internal.selftest.AdapterSelftest;
import io.lnet.selftest.adapter.AdapterTrial;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmId;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Routed traffic beneath each vendor's stand-in, and what the router does when that is slow or refuses. */
public class ProfilesInGuest {
    private static final int MIB = 1 << 20;
    private static final Workload MIXED = Workload.of(Operation.MIXED, 0, 1, 100, 3976, 3977, 65_537, MIB)
            .withCount(28)
            .withConcurrency(8);

    @ParameterizedTest
    @EnumSource
    void checkedTrafficIsRoutedAndNoLoopWaitsForTheDevice(Profile profile) throws Exception {
        try (ProfileSite site = new ProfileSite(new StandIn(profile)).awaitRoutes()) {
            long windows = profile.windows == Profile.Windows.WORKING ? 1 : 0;
            Shell.await("the kind of keys", () -> site.counter("memory_windows"), shown -> shown == windows);

            TrafficClient there = start(site.tcp, site.o2ib, MIXED);
            TrafficClient back = start(site.o2ib, site.tcp, MIXED);

            assertThat(finish(there).messages()).isEqualTo(28);
            assertThat(finish(back).messages()).isEqualTo(28);
        }
    }

    @Test
    void whileKeysWaitToDieMoreBulkLandsAndSmallMessagesPassButNoBulkIsForwarded() throws Exception {
        try (ProfileSite site = new ProfileSite(new StandIn(Profile.HFI1)).awaitRoutes()) {
            site.standIn.keysMayDie = new CompletableFuture<>();
            TrafficClient bulk = start(
                    site.o2ib,
                    site.tcp,
                    Workload.of(Operation.PUT, 65_536).withCount(48).withConcurrency(48));

            Shell.await("48 keys to be dying at once", site.standIn.keysDying::get, dying -> dying == 48);
            finish(start(site.o2ib, site.tcp, Workload.of(Operation.PUT, 256).withCount(10)));

            assertThat(bulk.progress().messages()).isZero();
            site.standIn.keysMayDie.complete(null);
            assertThat(finish(bulk).messages()).isEqualTo(48);
        }
    }

    @Test
    void aRegistrationThatFailsCostsNoConnection() throws Exception {
        try (ProfileSite site = new ProfileSite(new StandIn(Profile.HFI1)).awaitRoutes()) {
            Workload bulk = Workload.of(Operation.PUT, 65_536).withCount(160).withConcurrency(80);
            finish(start(site.o2ib, site.tcp, bulk.withCount(1)));
            long established = site.counter("established");
            AtomicInteger poolSlabs = new AtomicInteger();
            AtomicInteger others = new AtomicInteger();
            // The pool cannot grow, and the first keys and frames fail once.
            site.standIn.failsRegistration = (bytes, isKey) -> bytes == 8 * MIB
                    ? poolSlabs.incrementAndGet() > 0
                    : (isKey || bytes < 65_536) && others.incrementAndGet() <= 4;

            assertThat(finish(start(site.o2ib, site.tcp, bulk)).messages()).isEqualTo(160);
            assertThat(finish(start(site.tcp, site.o2ib, bulk)).messages()).isEqualTo(160);

            assertThat(poolSlabs).hasPositiveValue();
            assertThat(others).hasValueGreaterThan(4);
            assertThat(site.counter("established")).isEqualTo(established);
        }
    }

    @Test
    void aQueuePairThatIsRefusedLateIsMadeShallowerAtBothEnds() throws Exception {
        StandIn standIn = new StandIn(Profile.IRDMA);
        standIn.mostReceives = 2 * 4 + 2;
        try (ProfileSite site = new ProfileSite(standIn).awaitRoutes()) {
            assertThat(finish(start(site.o2ib, site.tcp, MIXED)).messages()).isEqualTo(28);
            assertThat(site.o2ib.ni().lndCounters().get("depth_reductions")).isPositive();
        }
    }

    @Test
    void aProbeThatFindsNoRouteIsRepeatedAndABlockedRouteHoldsUpNothingElse() throws Exception {
        Rigs.awaitRelease();
        StandIn standIn = new StandIn(Profile.MLX5);
        standIn.route = CompletableFuture.completedFuture(Errno.EHOSTUNREACH);
        try (VerbsRig rig = Rigs.open(standIn.newProvider())) {
            Shell.await("the verdict", () -> rig.device().describe().get("keys"), keys -> keys.contains("ROUTE_ERROR"));
            standIn.route = CompletableFuture.completedFuture(0);
            Shell.await("windows", rig.device()::usesMemoryWindows, Boolean::booleanValue);

            VerbsEnd client = rig.end(0);
            VerbsEnd server = rig.end(1);
            Rigs.Link link = Rigs.connect(client, server);
            standIn.route = new CompletableFuture<>();
            CmId blocked = client.newId();
            client.run(() -> blocked.resolveAddr(null, rig.address(1), 5000));
            client.expect(EventType.RDMA_CM_EVENT_ADDR_RESOLVED);
            client.run(() -> blocked.resolveRoute(5000));
            client.run(link.clientId()::disconnect);

            server.expect(EventType.RDMA_CM_EVENT_DISCONNECTED);
            standIn.route.complete(0);
        }
        assertThat(standIn.violations).isEmpty();
    }

    @Test
    void anIdleConnectionPinsAtMostAThirdOfWhatAFullSendQueueWouldMakeIt() throws Exception {
        try (ProfileSite site = new ProfileSite(new StandIn(Profile.MLX5)).awaitRoutes()) {
            Shell.await("the probe's end", () -> site.counter("memory_windows"), shown -> shown == 1);
            // At depth 8: 18 receives of 4 KiB, and slots for 273 sends, 16 windows and a marker, with their
            // completions.
            long withFullQueue = 18 * 4096 + Profile.MLX5.queueBytes(306, 18, 2, 192) + (306 + 18) * 64;

            long each = site.standIn.pinnedByLastConnection() + 18 * 4096;

            System.out.println("An idle connection pins " + each / 1024 + " KiB, against " + withFullQueue / 1024);
            assertThat(each).isLessThanOrEqualTo(withFullQueue / 3);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MLX5", "CXGB4"})
    void theAdapterPassesItsSelftest(Profile profile) throws Exception {
        Rigs.awaitRelease();
        StandIn standIn = new StandIn(profile);
        RdmaCoreProvider provider = standIn.newProvider();
        try (VerbsRig rig = Rigs.open(provider)) {
            if (profile == Profile.MLX5) {
                Rigs.verdictOf(rig);
            }

            AdapterSelftest.Report report = AdapterTrial.run(rig.platform(), provider, SoftRoce.FIRST);

            assertThat(report.checks())
                    .hasSize(10)
                    .allMatch(check -> check.failure().isEmpty());
            assertThat(report.facts().get("keys"))
                    .startsWith(profile == Profile.MLX5 ? "memory windows" : "registrations");
        }
        assertThat(standIn.violations).isEmpty();
    }

    @Test
    void theSelftestFindsWindowsThatDoNotKeepTheirBounds() throws Exception {
        Rigs.awaitRelease();
        RdmaCoreProvider forced = new RdmaCoreProvider(
                RdmaCoreProvider.VERBS_LIBRARY, RdmaCoreProvider.CM_LIBRARY, WindowUse.FORCED, Library.Linkage.DIRECT);
        try (VerbsRig rig = Rigs.open(forced)) {
            AdapterSelftest.Report report = AdapterTrial.run(rig.platform(), forced, SoftRoce.FIRST);

            assertThat(report.checks())
                    .filteredOn(check -> !check.failure().isEmpty())
                    .isNotEmpty()
                    .allMatch(check -> check.failure().contains("not invited"));
        }
    }
}
