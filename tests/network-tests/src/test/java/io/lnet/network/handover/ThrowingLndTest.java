package io.lnet.network.handover;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.testkit.faults.LndBugs;
import io.lnet.testkit.traffic.Fault;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A gateway's LND throws while checked traffic crosses it. */
class ThrowingLndTest {
    private static final Set<String> RDMA_ONLY = Set.of("arriveDirectGet", "sentAndFilled", "hold", "landed");
    /** BurstsTest throws in these. */
    private static final Set<String> BETWEEN_TCP_NETS_ONLY = Set.of("arriveBurst", "offer", "burstWritten");

    private static final Workload SOME = Workload.of(Operation.MIXED, 0, 100, 4097, 70_000)
            .withCount(24)
            .withMaxErrors(24)
            .withConcurrency(12);
    private static final Workload BULK =
            Workload.of(Operation.PUT, 70_000).withCount(8).withMaxErrors(8).withConcurrency(8);

    private final LndBugs bugs = new LndBugs();
    private Rig rig;
    private Kind kind;
    private Node gateway;
    private Lnd serving;

    static Stream<Arguments> sites() {
        return Stream.of(Kind.values())
                .flatMap(kind -> LndBugs.sites().stream()
                        .filter(site -> kind == Kind.O2IB || !RDMA_ONLY.contains(methodOf(site)))
                        .filter(site -> !BETWEEN_TCP_NETS_ONLY.contains(methodOf(site)))
                        .map(site -> Arguments.of(kind, site)));
    }

    private static String methodOf(String site) {
        return site.substring(site.indexOf('.') + 1);
    }

    private void start(Kind tested) {
        kind = tested;
        rig = Rig.routed(kind, 2, 988, new Shapes());
        gateway = rig.gateway;
        serving = gateway.serving.get(kind);
        reload();
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @ParameterizedTest
    @MethodSource("sites")
    void whereverItThrowsTheRouterEndsUpRoutingAndLeaksNothing(Kind tested, String site) {
        start(tested);
        bugs.throwWhere(reached -> reached.equals(site) && bugs.thrown() == 0);

        provoke(site);

        assertThat(bugs.thrown()).isOne();
        assertRoutesAgain();
        LndStatus status = status();
        assertThat(status.exceptions() + status.failedReloads()).isOne();
    }

    private void provoke(String site) {
        switch (methodOf(site)) {
            case "suspend", "inherit", "commit" -> duringTraffic(this::reload);
            case "attach" -> duringTraffic(this::restartLnd);
            case "start", "lane", "stopListening" -> duringTraffic(this::addAndDeleteAnNi);
            case "close" -> duringTraffic(site.contains("LndDriver") ? this::restartLnd : this::addAndDeleteAnNi);
            case "prepareRetune" -> duringTraffic(() -> retune(ni -> ni.withLndTunable("timeout", "40")));
            case "tunables", "counters" -> duringTraffic(() -> gateway.ni(kind));
            case "tunablesWith" -> attempt(gateway.router.management().inEffect(config()));
            case "takesPipes" ->
                rig.start(
                        rig.client,
                        kind.other().nid(3),
                        Workload.of(Operation.PUT, 300_000).withCount(2));
            case "arriveDirectGet" -> rig.start(rig.client, kind.nid(2), SOME);
            case "sentAndFilled" -> rig.start(gateway, kind.nid(1), SOME);
            case "awaitsConnection", "sent" -> sendToAnAbsentNode();
            case "neighbourDown" -> loseTheClientForMinutes();
            case "sendProgress", "receiveProgress", "abandon", "hold" -> cutOffTheClient();
            case "addPathSignals", "recall", "disconnect" -> muteOneOfTwoRails();
            default -> duringTraffic(() -> {});
        }
        rig.network.advance(Duration.ofSeconds(2));
    }

    @ParameterizedTest
    @EnumSource
    void aSendThatThrowsCostsItsMessageAndNoConnection(Kind tested) {
        start(tested);
        exchangeAndAssertNoLoss();
        List<Integer> sockets = rig.sockets();
        int[] sends = {0};
        bugs.throwWhere(site -> site.equals("before Lane.send") && ++sends[0] % 10 == 0);

        rig.start(
                rig.server(),
                kind.nid(1),
                Workload.of(Operation.UNACKNOWLEDGED_PUT, 70_000).withCount(100).withConcurrency(4));
        rig.network.advance(Duration.ofSeconds(30));

        long arrivedBefore = SOME.count();
        assertThat(rig.client.selftest.report().messages() - arrivedBefore).isBetween(88L, 91L);
        assertThat(gateway.statistics().failures()).containsEntry(HealthStatus.LOCAL_ERROR, (long) bugs.thrown());
        assertThat(rig.sockets()).isEqualTo(sockets);
        assertThat(status().reloads()).isOne();
        assertThat(status().lastException()).contains("a planned bug in before Lane.send");
        assertThat(rig.network.await(gateway.router.administration().internalErrors()))
                .isEqualTo(bugs.thrown());
        gateway.assertHoldsNothing();
    }

    @ParameterizedTest
    @EnumSource
    void anLndThatCanNeverHandOverIsReplacedByAColdStart(Kind tested) {
        start(tested);
        bugs.throwWhere(site -> site.equals("before Lane.suspend"));
        Probe sound = gateway.newLnd(kind);

        duringTraffic(() -> assertThat(replaceBy(sound)).isCompleted());

        assertThat(rig.network.await(gateway.router.lnds().serves(sound))).isTrue();
        assertRoutesAgain();
    }

    @ParameterizedTest
    @EnumSource
    void aWatcherLearnsWhichLndThrewEvenIfItComesLate(Kind tested) {
        start(tested);
        bugs.throwWhere(site -> site.equals("after LaneHost.received") && bugs.thrown() == 0);
        duringTraffic(() -> {});
        List<Lnd> blamed = new ArrayList<>();

        gateway.router.lnds().watchFailures((lnd, cause) -> blamed.add(lnd));

        assertRoutesAgain();
        assertThat(blamed).containsExactly(serving);
    }

    @ParameterizedTest
    @EnumSource
    void theRouterGivesUpOnlyIfAnLndCanNeitherHandOverNorClose(Kind tested) {
        start(tested);
        Rig doomed = rig;
        rig.startTraffic();
        bugs.throwWhere(Set.of("before Lane.suspend", "before Lane.close")::contains);

        attempt(replaceBy(gateway.newLnd(kind)));

        assertThat(doomed.network.await(gateway.router.broken())).contains("neither close nor hand over");
        doomed.network.close();
        start(tested);
        assertThat(gateway.router.broken()).isNotDone();
    }

    private void duringTraffic(Runnable action) {
        rig.start(rig.client, kind.other().nid(3), SOME);
        rig.start(rig.server(), kind.nid(1), SOME);
        rig.start(rig.client, kind.other().nid(3), BULK);
        rig.network.advance(Duration.ofNanos(700_000));
        action.run();
        rig.network.advance(Duration.ofMillis(20));
    }

    private void sendToAnAbsentNode() {
        rig.start(rig.server(), kind.nid(9), SOME);
        rig.network.advance(Duration.ofMinutes(1));
    }

    private void loseTheClientForMinutes() {
        rig.network.blackHole(kind.address(1));
        rig.start(rig.server(), kind.nid(1), BULK);
        rig.network.advance(Duration.ofMinutes(3));
        rig.start(rig.server(), kind.nid(1), BULK);
        rig.network.advance(Duration.ofMinutes(3));
        rig.network.restore(kind.address(1));
    }

    private void cutOffTheClient() {
        Node other = rig.add(RouterConfig.of(kind.ni(5))
                .withRoutes(RouteConfig.of(kind.other().nid(3).net(), kind.nid(2))));
        exchangeAndAssertNoLoss();
        rig.network.socketBufferBytes(4096);
        rig.network.throttle(kind.address(1), 1_000_000);
        rig.start(rig.client, kind.other().nid(3), BULK);
        rig.start(rig.server(), kind.nid(1), BULK);
        rig.network.advance(Duration.ofMillis(100));
        rig.network.blackHole(kind.address(1));
        rig.start(other, kind.other().nid(3), BULK);
        rig.network.advance(Duration.ofSeconds(2));
        rig.network.restore(kind.address(1));
    }

    private void muteOneOfTwoRails() {
        addNi();
        exchangeAndAssertNoLoss();
        rig.network.blackHole(kind.address(4));
        rig.start(rig.server(), kind.nid(1), SOME);
        rig.network.advance(Duration.ofSeconds(12));
        rig.network.restore(kind.address(4));
    }

    private void reload() {
        attempt(replaceBy(bugs.infest(kind.newLnd(gateway.provider))));
    }

    private CompletableFuture<?> replaceBy(Lnd successor) {
        gateway.router.bind(successor);
        CompletableFuture<?> reload = gateway.router.lnds().replace(successor);
        attempt(reload);
        attempt(gateway.router.unbind(reload.isCompletedExceptionally() ? successor : serving));
        serving = reload.isCompletedExceptionally() ? serving : successor;
        return reload;
    }

    private void restartLnd() {
        RouterConfig before = config();
        update(config -> config.withNis(kind.other().ni(2)));
        attempt(gateway.router.unbind(serving));
        gateway.router.bind(serving);
        update(config -> before);
    }

    private void addAndDeleteAnNi() {
        RouterConfig before = config();
        addNi();
        rig.network.advance(Duration.ofMillis(1));
        update(config -> before);
    }

    private void addNi() {
        update(config -> config.withNis(kind.ni(2), kind.other().ni(2), kind.ni(4)));
    }

    private void retune(UnaryOperator<NiConfig> change) {
        update(config -> config.withNis(change.apply(kind.ni(2)), kind.other().ni(2)));
    }

    private RouterConfig config() {
        return rig.network.await(gateway.router.management().config());
    }

    private void update(UnaryOperator<RouterConfig> change) {
        attempt(gateway.router.management().update(change));
    }

    /** It must end, and may fail. */
    private void attempt(CompletableFuture<?> call) {
        rig.network.await(call.handle((result, failure) -> true));
    }

    private LndStatus status() {
        return rig.network.await(gateway.router.lnds().lnds()).stream()
                .filter(lnd -> lnd.netType() == kind.nid(1).net().type())
                .findFirst()
                .orElseThrow();
    }

    private void assertRoutesAgain() {
        rig.network.advance(Duration.ofMinutes(6));
        rig.stopTraffic();
        assertThat(gateway.ni(kind).state()).isEqualTo(NiStatus.State.UP);
        exchangeAndAssertNoLoss();
        rig.assertNothingHeld();
        for (Node end : List.of(rig.client, rig.server())) {
            assertThat(end.selftest.report().errors().counts().keySet()).isSubsetOf(Fault.FAILED);
        }
        assertThat(gateway.router.broken()).isNotDone();
    }

    private void exchangeAndAssertNoLoss() {
        assertThat(rig.network
                        .await(rig.start(rig.client, kind.other().nid(3), SOME).result())
                        .errors()
                        .first())
                .isEmpty();
        assertThat(rig.network
                        .await(rig.start(rig.server(), kind.nid(1), SOME).result())
                        .errors()
                        .first())
                .isEmpty();
        rig.network.advance(Duration.ofSeconds(1));
    }
}
