package io.lnet.metrics;

import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.admin.PathStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The metrics of paths, summed up for each local NI, and of other nodes' mistakes. Only the worst peers are named. */
final class PathMetrics {
    private PathMetrics() {}

    static void paths(Families out, List<PathStatus> all) {
        all.stream()
                .collect(Collectors.groupingBy(PathStatus::local))
                .forEach((nid, paths) -> ofNi(out.with("nid", nid), paths));
        worst(all, PathStatus::stalled)
                .forEach(path -> out.with("nid", path.peer())
                        .gauge(
                                "lnet_stalled_peer_seconds",
                                "How long the peer NIs that stalled first have taken nothing",
                                path.stalled().toSeconds()));
        worst(all, PathStatus::unconnected)
                .forEach(path -> out.with("nid", path.peer())
                        .gauge(
                                "lnet_unconnected_peer_seconds",
                                "How long peer NIs have been dialled in vain",
                                path.unconnected().toSeconds()));
    }

    private static Stream<PathStatus> worst(List<PathStatus> paths, Function<PathStatus, Duration> time) {
        return paths.stream()
                .filter(path -> path.isInUse() && time.apply(path).isPositive())
                .sorted(Comparator.comparing(time).reversed())
                .limit(RailMetrics.NAMED_PEERS);
    }

    private static void ofNi(Families out, List<PathStatus> paths) {
        List<PathStatus> used = paths.stream().filter(PathStatus::isInUse).toList();
        out.counter(
                "lnet_ni_segments",
                "TCP segments sent to the peers that an NI has now",
                paths.stream().mapToLong(PathStatus::segments).sum());
        out.counter(
                "lnet_ni_retransmissions",
                "Those that were lost, and sent again",
                paths.stream().mapToLong(PathStatus::retransmissions).sum());
        out.gauge(
                "lnet_ni_unacknowledged_bytes",
                "Bytes that an NI's peers have yet to acknowledge",
                used.stream().mapToLong(PathStatus::unacknowledgedBytes).sum());
        out.gauge(
                "lnet_ni_max_round_trip_seconds",
                "The longest round trip of an NI's paths",
                used.stream()
                                .mapToLong(path -> path.roundTrip().toNanos())
                                .max()
                                .orElse(0)
                        / Families.NS_PER_SECOND);
        Map.<String, Predicate<PathStatus>>of(
                        "bad", path -> path.health() < Health.FULL,
                        "stalled", path -> path.stalled().isPositive(),
                        "unconnected", path -> path.unconnected().isPositive(),
                        "smaller_mtu", PathStatus::hasSmallerPeerMtu)
                .forEach((state, test) -> out.with("state", state)
                        .gauge(
                                "lnet_ni_paths",
                                "An NI's paths that have a problem",
                                used.stream().filter(test).count()));
    }

    static void mistakes(Families out, Mistakes mistakes) {
        for (Mistakes.Kind kind : Mistakes.Kind.values()) {
            out.with("kind", kind)
                    .counter(
                            "lnet_mistakes",
                            "Connections and messages that show another node's mistake",
                            mistakes.totals().getOrDefault(kind, 0L));
        }
        mistakes.current().stream()
                .limit(RailMetrics.NAMED_PEERS)
                .forEach(mistake -> out.with("kind", mistake.kind())
                        .with("node", mistake.culprit())
                        .gauge(
                                "lnet_node_mistakes",
                                "Those of the nodes that made the most, and one lately",
                                mistake.count()));
    }
}
