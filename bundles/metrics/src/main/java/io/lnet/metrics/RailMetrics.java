package io.lnet.metrics;

import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.Traffic;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The metrics of local NIs, peers and routes. Peers are summed up, and only the worst are named. */
final class RailMetrics {
    static final int NAMED_PEERS = 20;

    private static final String SERVER_HELP =
            "A peer NI that serves many clients: it has sent replies to RPCs, or is a gateway";

    private RailMetrics() {}

    static void nis(Families out, List<NiStatus> nis) {
        for (NiStatus ni : nis) {
            Families ofNi = out.with("nid", ni.nid() == null ? ni.config().label() : ni.nid());
            Traffic traffic = ni.traffic();
            ofNi.counter(
                    "lustre_send_count",
                    "Messages sent through an NI",
                    traffic.sent().total());
            ofNi.counter(
                    "lustre_receive_count",
                    "Messages received through an NI",
                    traffic.received().total());
            ofNi.counter(
                    "lustre_drop_count",
                    "Messages dropped at an NI",
                    traffic.dropped().total());
            ofNi.counter("lnet_ni_sent_bytes", "Payload bytes sent through an NI", traffic.sentBytes());
            ofNi.counter("lnet_ni_received_bytes", "Payload bytes received through an NI", traffic.receivedBytes());
            ofNi.gauge(
                    "lustre_health_value",
                    "An NI's health, from 0 to 1000",
                    ni.health().value());
            ofNi.flag("lnet_ni_up", "Whether an NI carries traffic", ni.state() == NiStatus.State.UP);
            ofNi.flag("lnet_ni_fatal", "Whether an NI's link or device has failed", ni.fatal());
            ofNi.gauge("lnet_ni_credits", "An NI's send credits", ni.credits().max());
            ofNi.gauge(
                    "lnet_ni_available_credits",
                    "Those that are free; below 0, messages wait",
                    ni.credits().available());
            for (String limit : List.of("connections", "handshakes")) {
                ofNi.with("limit", limit)
                        .counter(
                                "lnet_ni_refusals",
                                "Connections refused at max_connections or max_handshakes",
                                ni.lndCounters().getOrDefault(limit + "_over_limit", 0L));
            }
            ni.health()
                    .failures()
                    .forEach((status, count) -> ofNi.with("status", status)
                            .counter("lnet_ni_failures", "Failures blamed on an NI, by health status", count));
        }
    }

    static void peers(Families out, List<PeerStatus> peers) {
        List<PeerNiStatus> nis =
                peers.stream().flatMap(peer -> peer.nis().stream()).toList();
        out.gauge("lnet_peers", "Nodes that are configured or have been heard of", peers.size());
        for (String state : List.of("healthy", "degraded", "down")) {
            out.with("state", state)
                    .gauge(
                            "lnet_peer_nis",
                            "Peer NIs, by state",
                            nis.stream().filter(ni -> stateOf(ni).equals(state)).count());
        }
        nis.stream()
                .filter(PeerNiStatus::server)
                .forEach(ni -> out.with("key", ni.nid()).flag("lnet_server_info", SERVER_HELP, true));
        waitingForCredit(out.with("credit", "send"), nis.stream().map(PeerNiStatus::sendCredits));
        waitingForCredit(out.with("credit", "buffer"), nis.stream().map(PeerNiStatus::bufferCredits));
        nis.stream()
                .filter(ni -> !ni.up() || ni.health().value() < Health.FULL)
                .sorted(Comparator.comparingInt((PeerNiStatus ni) -> ni.health().value())
                        .thenComparing(PeerNiStatus::nid))
                .limit(NAMED_PEERS)
                .forEach(ni -> out.with("nid", ni.nid())
                        .gauge(
                                "lnet_sick_peer_health",
                                "The health of the sickest peer NIs",
                                ni.health().value()));
        nis.stream()
                .filter(ni -> waiting(ni.sendCredits()) > 0)
                .sorted(Comparator.comparingInt(ni -> ni.sendCredits().available()))
                .limit(NAMED_PEERS)
                .forEach(ni -> out.with("nid", ni.nid())
                        .gauge(
                                "lnet_slow_peer_waiting_messages",
                                "The longest queues for a peer NI's send credits",
                                waiting(ni.sendCredits())));
    }

    private static void waitingForCredit(Families out, Stream<Credits> credits) {
        long messages = credits.mapToLong(RailMetrics::waiting).sum();
        out.gauge("lnet_peer_waiting_messages", "Messages that wait for a credit of their peer NI", messages);
    }

    private static long waiting(Credits credits) {
        return Math.max(0, -credits.available());
    }

    private static String stateOf(PeerNiStatus ni) {
        if (!ni.up()) {
            return "down";
        }
        return ni.health().value() < Health.FULL ? "degraded" : "healthy";
    }

    /** Those that are down come first, so that they are the last to be left out. */
    static void routes(Families out, List<RouteStatus> routes) {
        routes.forEach(route -> out.with("key", route.config().gateway()).flag("lnet_server_info", SERVER_HELP, true));
        routes.stream()
                .sorted(Comparator.comparing(RouteStatus::up))
                .forEach(route -> out.with("net", route.config().net())
                        .with("gateway", route.config().gateway())
                        .flag("lnet_route_up", "Whether a route can be used", route.up()));
        routes.stream()
                .collect(Collectors.groupingBy(
                        route -> route.config().net(), Collectors.summingInt(route -> route.up() ? 1 : 0)))
                .entrySet()
                .stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(net -> out.with("net", net.getKey())
                        .gauge("lnet_remote_net_gateways", "Usable routes to a remote net", net.getValue()));
    }
}
