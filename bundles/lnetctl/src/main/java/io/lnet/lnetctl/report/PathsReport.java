package io.lnet.lnetctl.report;

import io.lnet.api.Nid;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.PathStatus;
import io.lnet.internal.admin.Traffic;
import io.lnet.lnetctl.yaml.Block;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The bytes and paths that {@code net show} and {@code peer show} give at the highest level. */
public final class PathsReport {
    public static final int LEVEL = 5;

    private final Map<Nid, List<PathStatus>> byLocal;
    private final Map<Nid, List<PathStatus>> byPeer;

    public PathsReport(List<PathStatus> paths) {
        byLocal = paths.stream().collect(Collectors.groupingBy(PathStatus::local));
        byPeer = paths.stream().collect(Collectors.groupingBy(PathStatus::peer));
    }

    /** A local NI may have thousands of paths, so they are summed up. */
    Block ofLocalNi(@Nullable Nid nid, Traffic traffic) {
        List<PathStatus> paths = byLocal.getOrDefault(nid, List.of());
        return bytes(traffic)
                .put(
                        "paths",
                        new Block()
                                .put("count", paths.size())
                                .put(
                                        "bad",
                                        paths.stream()
                                                .filter(path -> path.health() < Health.FULL)
                                                .count())
                                .put(
                                        "stalled",
                                        paths.stream()
                                                .filter(path -> path.stalled().isPositive())
                                                .count())
                                .put(
                                        "segments",
                                        paths.stream()
                                                .mapToLong(PathStatus::segments)
                                                .sum())
                                .put(
                                        "retransmissions",
                                        paths.stream()
                                                .mapToLong(PathStatus::retransmissions)
                                                .sum())
                                .put(
                                        "unacknowledged_bytes",
                                        paths.stream()
                                                .mapToLong(PathStatus::unacknowledgedBytes)
                                                .sum()));
    }

    Block ofPeerNi(Nid nid, Traffic traffic) {
        return bytes(traffic)
                .put(
                        "paths",
                        byPeer.getOrDefault(nid, List.of()),
                        path -> new Block()
                                .put("from", path.local().toString())
                                .put("health value", path.health())
                                .put("segments", path.segments())
                                .put("retransmissions", path.retransmissions())
                                .put("unacknowledged_bytes", path.unacknowledgedBytes())
                                .put("round_trip_us", TimeUnit.MICROSECONDS.convert(path.roundTrip()))
                                .put("mtu", path.mtu())
                                .put("segment_bytes", path.segmentBytes())
                                .put("stalled_ms", path.stalled().toMillis()));
    }

    private static Block bytes(Traffic traffic) {
        return new Block()
                .put("bytes", new Block().put("sent", traffic.sentBytes()).put("received", traffic.receivedBytes()));
    }
}
