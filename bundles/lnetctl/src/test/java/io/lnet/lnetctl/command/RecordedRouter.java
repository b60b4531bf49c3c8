package io.lnet.lnetctl.command;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.MessageCounts;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PathStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.admin.Statistics.Volume;
import io.lnet.internal.admin.Traffic;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import io.lnet.lnetctl.client.Reply;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The state of the kernel router whose output is in the test resources. */
final class RecordedRouter implements Administration {
    static final Nid CLIENT = Nid.parse("10.77.1.20@tcp");
    static final Nid SERVER = Nid.parse("10.77.2.30@o2ib");

    private static final MessageCounts NONE = new MessageCounts(0, 0, 0, 0);
    private static final Traffic TCP =
            new Traffic(new MessageCounts(23, 9, 2, 1), new MessageCounts(18, 8, 3, 4), NONE, 0, 0);
    private static final Traffic O2IB =
            new Traffic(new MessageCounts(22, 8, 2, 1), new MessageCounts(22, 8, 2, 3), NONE, 0, 0);

    final List<NiStatus> extraNis = new ArrayList<>();
    final List<Duration> pingTimeouts = new ArrayList<>();
    Map<HealthStatus, Long> failures = Map.of();
    Map<String, Long> lndCounters = Map.of();
    private final RecordedSelection selection = new RecordedSelection();

    @Override
    public RecordedSelection selection() {
        return selection;
    }

    Reply run(String... arguments) {
        RouterConfig config = RouterConfig.of(NiConfig.of(Nid.parse("10.77.1.10@tcp")))
                .withRoutes(RouteConfig.of(NetId.parse("tcp9"), CLIENT))
                .withSelection(
                        SelectionConfig.DEFAULT.withUdsp(new UdspRule.LocalPriority(NidPattern.parse("o2ib"), 0)));
        // A show asks Management for nothing but the configuration.
        Object management = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Management.class},
                (proxy, method, values) -> completedFuture(config));
        return new Lnetctl(Services.of(this, management)).run(List.of(arguments), new ScriptedConsole());
    }

    void addPending(NiConfig config, String reason) {
        extraNis.add(new NiStatus(
                config,
                null,
                null,
                NiStatus.State.PENDING,
                reason,
                false,
                -1,
                new Credits(0, 0, 0),
                new Traffic(NONE, NONE, NONE, 0, 0),
                health(),
                Map.of(),
                Map.of()));
    }

    @Override
    public CompletableFuture<Void> started() {
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<List<NiStatus>> nis() {
        List<NiStatus> nis = new ArrayList<>(List.of(
                ni("10.77.1.10@tcp", "eth0", TCP, "conns_per_peer=1", "timeout=50", "tos=-1"),
                ni(
                        "10.77.2.10@o2ib",
                        "eth1",
                        O2IB,
                        "peercredits_hiw=4",
                        "concurrent_sends=8",
                        "conns_per_peer=1",
                        "timeout=50",
                        "tos=-1")));
        nis.addAll(extraNis);
        return completedFuture(nis);
    }

    @Override
    public CompletableFuture<List<PeerStatus>> peers() {
        return completedFuture(List.of(peer(SERVER, O2IB, 6), peer(CLIENT, TCP, 7)));
    }

    @Override
    public CompletableFuture<List<PeerNiStatus>> ailingPeers() {
        return completedFuture(List.of());
    }

    @Override
    public CompletableFuture<List<PathStatus>> paths() {
        return completedFuture(List.of());
    }

    @Override
    public CompletableFuture<Long> stateDigest() {
        return completedFuture(0L);
    }

    @Override
    public CompletableFuture<Mistakes> mistakes() {
        return completedFuture(new Mistakes(Map.of(), List.of()));
    }

    @Override
    public CompletableFuture<List<RouteStatus>> routes() {
        RouteConfig route = new RouteConfig(NetId.parse("tcp9"), CLIENT, 2, 1, Origin.PROGRAM);
        return completedFuture(List.of(new RouteStatus(route, false, false)));
    }

    @Override
    public CompletableFuture<RoutingStatus> routing() {
        RoutingStatus.Pools pools = new RoutingStatus.Pools(
                new Credits(2048, 2048, 2047), new Credits(16_384, 16_384, 16_383), new Credits(1024, 1024, 1023));
        return completedFuture(
                new RoutingStatus(true, BufferCounts.DEFAULT, List.of(pools), new RoutingStatus.Waiting(0, 0, 0)));
    }

    @Override
    public CompletableFuture<Statistics> statistics() {
        return completedFuture(new Statistics(
                0,
                3,
                2,
                0,
                new Volume(30, 1408),
                new Volume(30, 848),
                new Volume(38, 69_568),
                new Volume(0, 0),
                0,
                0,
                0,
                0,
                failures,
                Map.of(DropReason.NO_ROUTE, 5L)));
    }

    @Override
    public CompletableFuture<Long> internalErrors() {
        return completedFuture(0L);
    }

    @Override
    public CompletableFuture<PingInfo> ping(Nid target, Duration timeout) {
        pingTimeouts.add(timeout);
        return target.equals(SERVER)
                ? completedFuture(new PingInfo(true, true, false, 1, List.of(new PingInfo.Ni(SERVER, true))))
                : CompletableFuture.failedFuture(new ErrnoException("ping", Errno.EHOSTUNREACH));
    }

    private Health health() {
        return new Health(1000, failures, 0, 0);
    }

    private NiStatus ni(String text, String device, Traffic traffic, String... tunables) {
        Map<String, String> inForce = new LinkedHashMap<>();
        for (String tunable : tunables) {
            String[] parts = tunable.split("=", -1);
            inForce.put(parts[0], parts[1]);
        }
        Nid nid = Nid.parse(text);
        return new NiStatus(
                NiConfig.of(nid),
                nid,
                device,
                NiStatus.State.UP,
                "",
                false,
                -1,
                new Credits(256, 256, 250),
                traffic,
                health(),
                inForce,
                lndCounters);
    }

    private PeerStatus peer(Nid nid, Traffic traffic, int minBuffers) {
        PeerNiStatus ni = new PeerNiStatus(
                nid, true, new Credits(8, 8, 6), new Credits(8, 8, minBuffers), 0, traffic, health(), false, false);
        return new PeerStatus(nid, true, false, List.of(ni), new PingInfo(true, true, false, 1, List.of()));
    }
}
