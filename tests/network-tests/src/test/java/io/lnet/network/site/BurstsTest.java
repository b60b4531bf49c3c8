package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.lnd.Lnd;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.AccessRule;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.TrafficRules;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.faults.LndBugs;
import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.Fault;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.TrafficServer;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small messages that cross the router between two tcp nets in bursts, and those that must not. */
@ParameterizedClass(name = "{0} loops")
@ValueSource(ints = {1, 3})
class BurstsTest {
    private static final int MESSAGES = 2000;
    private static final String CLIENT = "127.0.1.20@tcp";
    private static final String SERVER = "127.0.2.31@tcp1";
    private static final NiConfig FRONT = ni("127.0.1.10@tcp");
    private static final NiConfig BACK = ni("127.0.2.10@tcp1");

    private static final Workload ONE_WAY =
            Workload.of(Operation.UNACKNOWLEDGED_PUT, 256).withCount(MESSAGES).withConcurrency(64);

    private final Site site;
    private Router router;
    private Router client;
    private TrafficServer server;

    BurstsTest(int loops) {
        site = new Site(loops);
        site.network.shortTransfers(false);
    }

    @AfterEach
    void close() {
        server.close();
        site.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 256, 4096})
    void aBurstArrivesWholeAndIsCountedAsItsMessagesWouldBe(int bytes) {
        start(RouterConfig.of(FRONT, BACK));
        long[] observed = {0, 0};
        router.bind(loop -> message -> {
            observed[0]++;
            observed[1] += message.readableBytes();
        });

        assertCrosses(bytes);

        assertThat(burstsWritten()).isGreaterThan(MESSAGES / 64);
        assertThat(observed).containsExactly(2 * MESSAGES, (long) MESSAGES * bytes);
        assertThat(statistics().route()).isEqualTo(new Statistics.Volume(2 * MESSAGES, (long) MESSAGES * bytes));
        assertThat(site.network.await(router.management().forwarding()).senders())
                .extracting(ForwardingStatus.Sender::messages)
                .containsExactly((long) MESSAGES, (long) MESSAGES);
    }

    @Test
    void whatASocketDoesNotTakeOfABurstFollowsMessageByMessage() {
        start(RouterConfig.of(FRONT, BACK));
        site.network.shortTransfers(true);

        assertCrosses(300);

        assertThat(burstsWritten()).isPositive();
        assertThat(statistics().route().count()).isEqualTo(2 * MESSAGES);
    }

    @Test
    void theLndIsReplacedWhileBurstsAreHalfWritten() {
        Lnd serving = new TcpLnd();
        site.network.socketBufferBytes(5000);
        start(RouterConfig.of(FRONT, BACK), serving);

        site.network.throttle("127.0.2.31", 2_000_000);
        TrafficClient traffic = site.startTraffic(client, SERVER, puts(300));

        int reloads = 0;
        for (; !traffic.result().isDone(); reloads++) {
            site.network.advance(Duration.ofMillis(3));
            Lnd successor = new TcpLnd();
            router.bind(successor);
            site.network.await(router.lnds().replace(successor));
            site.network.await(router.unbind(serving));
            serving = successor;
        }

        assertThat(reloads).isGreaterThan(10);
        assertClean(traffic.result().join());
        assertThat(burstsWritten()).isPositive();
    }

    @Test
    void aPolicyThatHasAChoiceSeesEveryMessage() {
        start(RouterConfig.of(FRONT, BACK, ni("127.0.2.11@tcp1")));

        assertCrosses(256);

        assertThat(nis().stream().skip(1)).allSatisfy(ni -> {
            assertThat(ni.lndCounters()).containsEntry("bursts_written", 0L);
            assertThat(ni.traffic().sent().put()).isGreaterThan(MESSAGES / 4);
        });
    }

    @Test
    void aSecondNiThatComesLaterIsUsedAtOnce() {
        start(RouterConfig.of(FRONT, BACK));

        site.runTraffic(client, SERVER, ONE_WAY);
        site.network.await(router.management().update(config -> config.withNis(FRONT, BACK, ni("127.0.2.11@tcp1"))));
        site.network.advance(Duration.ofSeconds(1));

        site.runTraffic(client, SERVER, ONE_WAY);

        site.assertEverythingIsBack();
        assertThat(nis().getLast().traffic().sent().put()).isGreaterThan(MESSAGES / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zc_min_payload", "large_nids"})
    void framesThatTheNextConnectionWouldSendOtherwiseAreLaidOutAnew(String tunable) {
        start(RouterConfig.of(FRONT, BACK.withLndTunable(tunable, "1").withLndTunable("min_bulk", "200")));

        assertCrosses(256);

        assertThat(nis().getLast().lndCounters()).containsEntry("bursts_written", 0L);
    }

    @Test
    void anAccessRuleHoldsForEveryMessageOfABurst() {
        AccessRule denial = new AccessRule(NidPattern.parse("tcp1"), false, NidPattern.parse(CLIENT));
        start(RouterConfig.of(FRONT, BACK).withRules(new TrafficRules(List.of(), List.of(denial))));
        site.network.await(router.administration().ping(Nid.parse(SERVER), Duration.ofSeconds(1)));

        site.runTraffic(client, SERVER, ONE_WAY);

        site.assertEverythingIsBack();
        assertThat(statistics().drops()).containsEntry(DropReason.ACCESS_DENIED, (long) MESSAGES);
    }

    @Test
    void noBurstPassesUnderTheNidOfAnotherNode() {
        start(RouterConfig.of(FRONT, BACK));
        Router between = site.start(RouterConfig.of(ni("127.0.1.11@tcp"), ni("127.0.3.11@tcp2"))
                .withRouting(true)
                .withRoutes(Site.route("tcp1", "127.0.1.10@tcp")));
        site.network.await(between.management().drain(true));
        Router far = site.start(RouterConfig.of(ni("127.0.3.20@tcp2"))
                .with(GlobalKey.DISCOVERY, 0)
                .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 0)
                .withRoutes(new RouteConfig(BACK.net(), Nid.parse("127.0.3.11@tcp2"), 2, 0, Origin.PROGRAM)));

        site.runTraffic(far, SERVER, ONE_WAY);

        site.assertEverythingIsBack();
        assertThat(statistics().drops()).containsEntry(DropReason.FORGED_SOURCE, (long) MESSAGES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"LaneHost.arriveBurst", "Lane.offer", "LaneHost.burstWritten", "LaneHost.written"})
    void anLndThatThrowsOverABurstDoublesNothingAndLeaksNothing(String method) {
        LndBugs bugs = new LndBugs();
        start(RouterConfig.of(FRONT, BACK), bugs.infest(new TcpLnd()));
        site.network.shortTransfers(true);

        for (String when : List.of("before ", "after ")) {
            int before = bugs.thrown();
            bugs.throwWhere(reached -> reached.equals(when + method) && bugs.thrown() == before);
            site.runTraffic(client, SERVER, puts(256).withMaxErrors(MESSAGES));
            assertThat(bugs.thrown()).isEqualTo(before + 1);
            site.network.advance(Duration.ofMinutes(3));
        }

        assertThat(server.report().errors().counts().keySet()).isSubsetOf(Fault.FAILED);
        assertThat(site.runTraffic(client, SERVER, puts(256)).errors().first()).isEmpty();
        assertThat(router.broken()).isNotDone();
    }

    private static NiConfig ni(String nid) {
        NiConfig ni = Site.ni(nid);
        return ni.withTunables(new NiTunables(180, 64, 0, 256));
    }

    private void start(RouterConfig config) {
        start(config, new TcpLnd());
    }

    private void start(RouterConfig config, Lnd tcp) {
        router = site.start(config.withRouting(true), tcp);
        client = site.start(RouterConfig.of(ni(CLIENT))
                .with(GlobalKey.DISCOVERY, 0)
                .withRoutes(Site.route("tcp1", "127.0.1.10@tcp")));
        server = TrafficServer.start(
                site.start(RouterConfig.of(ni(SERVER)).withRoutes(Site.route("tcp", "127.0.2.10@tcp1")))
                        .endpoint());
        site.network.advance(Duration.ofSeconds(3));
    }

    private static Workload puts(int bytes) {
        return Workload.of(Operation.PUT, bytes).withCount(MESSAGES).withConcurrency(64);
    }

    private void assertCrosses(int bytes) {
        assertClean(site.runTraffic(client, SERVER, puts(bytes)));
    }

    private void assertClean(ClientReport report) {
        assertThat(report.errors().first()).isEmpty();
        assertThat(server.report().errors().first()).isEmpty();
        assertThat(server.report().messages()).isEqualTo(MESSAGES);
        site.assertEverythingIsBack();
    }

    private Statistics statistics() {
        return site.network.await(router.administration().statistics());
    }

    private List<NiStatus> nis() {
        return site.network.await(router.administration().nis());
    }

    private long burstsWritten() {
        return nis().stream()
                .mapToLong(ni -> ni.lndCounters().getOrDefault("bursts_written", 0L))
                .sum();
    }
}
