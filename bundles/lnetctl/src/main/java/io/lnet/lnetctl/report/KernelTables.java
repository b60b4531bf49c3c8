package io.lnet.lnetctl.report;

import io.lnet.api.Nid;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The tables of the kernel's {@code /sys/kernel/debug/lnet}, in its columns. */
public final class KernelTables {
    private static final String NI_ROW = "%-24s %6s %5s %4s %4s %4s %5s %5s %5s\n";
    private static final String PEER_ROW = "%-24s %4s %5s %5s %5s %5s %5s %5s %5s %s\n";
    private static final String ROUTE_ROW = "%-8s %4s %8s %7s %s\n";
    private static final String BUFFER_ROW = "%5s %5s %7s %7s\n";

    private KernelTables() {}

    /** The kernel's "alive" is the time since a net was last pinged, which nothing depends on here. */
    public static String nis(List<NiStatus> nis) {
        return NI_ROW.formatted("nid", "status", "alive", "refs", "peer", "rtr", "max", "tx", "min")
                + NI_ROW.formatted(Nid.LOOPBACK, "up", 0, 1, 0, 0, 0, 0, 0)
                + rows(
                        nis.stream().filter(ni -> ni.nid() != null).toList(),
                        ni -> NI_ROW.formatted(
                                ni.nid(),
                                upOrDown(ni.state() == NiStatus.State.UP),
                                0,
                                1 + ni.credits().held(),
                                ni.config().tunables().peerCredits(),
                                ni.config().tunables().peerBufferCredits(),
                                ni.credits().max(),
                                ni.credits().available(),
                                ni.credits().min()));
    }

    public static String peers(List<PeerStatus> peers) {
        return PEER_ROW.formatted("nid", "refs", "state", "last", "max", "rtr", "min", "tx", "min", "queue")
                + rows(
                        peers.stream().flatMap(peer -> peer.nis().stream()).toList(),
                        ni -> PEER_ROW.formatted(
                                ni.nid(),
                                ni.references(),
                                upOrDown(ni.up()),
                                -1,
                                ni.sendCredits().max(),
                                ni.bufferCredits().available(),
                                ni.bufferCredits().min(),
                                ni.sendCredits().available(),
                                ni.sendCredits().min(),
                                ni.queuedBytes()));
    }

    public static String routes(boolean routing, List<RouteStatus> routes) {
        return "Routing " + (routing ? "enabled" : "disabled") + "\n"
                + ROUTE_ROW.formatted("net", "hops", "priority", "state", "router")
                + rows(
                        routes,
                        route -> ROUTE_ROW.formatted(
                                route.config().net(),
                                route.config().hops(),
                                route.config().priority(),
                                upOrDown(route.up()),
                                route.config().gateway()));
    }

    /** What {@code lctl show_route} prints. */
    public static String routeLines(List<RouteStatus> routes) {
        return rows(
                routes,
                route -> "net %18s hops %d gw %32s %s pri %d\n"
                        .formatted(
                                route.config().net(),
                                route.config().hops(),
                                route.config().gateway(),
                                upOrDown(route.up()),
                                route.config().priority()));
    }

    public static String buffers(RoutingStatus routing) {
        return BUFFER_ROW.formatted("pages", "count", "credits", "min")
                + pool(0, routing, RoutingStatus.Pools::tiny)
                + pool(1, routing, RoutingStatus.Pools::small)
                + pool(NodeReport.LARGE_PAGES, routing, RoutingStatus.Pools::large);
    }

    public static String statistics(Statistics all) {
        return LongStream.of(
                        all.messagesInUse(),
                        all.messagesMax(),
                        all.errors(),
                        all.send().count(),
                        all.receive().count(),
                        all.route().count(),
                        all.drop().count(),
                        all.send().length(),
                        all.receive().length(),
                        all.route().length(),
                        all.drop().length())
                .mapToObj(Long::toString)
                .collect(Collectors.joining(" ", "", "\n"));
    }

    /** All loops draw on the whole pool, so it has one row. */
    private static String pool(int pages, RoutingStatus routing, Function<RoutingStatus.Pools, Credits> which) {
        Credits sum = routing.loops().stream().map(which).reduce(new Credits(0, 0, 0), Credits::plus);
        return BUFFER_ROW.formatted(pages, sum.max(), sum.available(), sum.min());
    }

    private static String upOrDown(boolean up) {
        return up ? "up" : "down";
    }

    private static <T> String rows(List<T> items, Function<T, String> row) {
        return items.stream().map(row).collect(Collectors.joining());
    }
}
