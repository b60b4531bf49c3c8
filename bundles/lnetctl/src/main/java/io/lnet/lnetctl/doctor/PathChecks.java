package io.lnet.lnetctl.doctor;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.PathStatus;
import io.lnet.internal.admin.PeerNiStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways to the neighbours: those that stall, cannot be dialled, lose packets, or differ in their MTU. */
public record PathChecks(Observation seen) {
    private static final int MAX_SUSPECTS = 32;
    private static final Duration SUSPECT_AFTER = Duration.ofSeconds(2);

    /** Even among many routers, some of so many replies would come through this one. */
    private static final int MANY_REQUESTS = 32;

    private static final Duration SERVER_SILENCE = Duration.ofSeconds(10);

    /** Clients stop sending to a server long before this, so its replies must be taking another router. */
    private static final Duration MOVED_AWAY = Duration.ofMinutes(10);

    private static final double LOSSY_PART = 0.02;
    private static final int FEWEST_LOSSES = 5;

    private record Ends(Nid local, Nid peer) {
        static Ends of(PathStatus path) {
            return new Ends(path.local(), path.peer());
        }
    }

    private record Loss(PathStatus path, long lost, long segments) {
        boolean isHigh() {
            return (path.health() > 0 && path.health() < Health.FULL)
                    || (lost >= FEWEST_LOSSES && lost >= LOSSY_PART * segments);
        }
    }

    /** The neighbours that should be pinged, since nothing has come back from them: the stalled first, and then servers. */
    public static List<Nid> suspects(Observation.Sample sample) {
        Set<Nid> servers = sample.peerNis()
                .filter(PeerNiStatus::server)
                .map(PeerNiStatus::nid)
                .collect(Collectors.toSet());
        return sample.paths().stream()
                .filter(path -> path.isInUse()
                        && !isUnconnected(path)
                        && (isStalled(path) || path.unanswered().compareTo(SUSPECT_AFTER) >= 0))
                .sorted(Comparator.comparing((PathStatus path) -> !isStalled(path))
                        .thenComparing(path -> !servers.contains(path.peer()))
                        .thenComparing(PathStatus::idle))
                .map(PathStatus::peer)
                .distinct()
                .limit(MAX_SUSPECTS)
                .toList();
    }

    private static boolean isStalled(PathStatus path) {
        return path.stalled().compareTo(SUSPECT_AFTER) >= 0;
    }

    private static boolean isUnconnected(PathStatus path) {
        return path.unconnected().compareTo(SUSPECT_AFTER) >= 0;
    }

    Stream<Finding> findings() {
        List<PathStatus> paths = seen.last().paths().stream()
                .filter(path -> path.isInUse() || path.health() < Health.FULL)
                .toList();
        return Stream.of(
                        paths.stream().filter(PathChecks::isUnconnected).map(PathChecks::unconnected),
                        paths.stream()
                                .filter(path -> !isUnconnected(path))
                                .flatMap(path -> Stream.ofNullable(stuck(path)))
                                .distinct(),
                        silentServers(),
                        losses(paths),
                        paths.stream().filter(PathStatus::hasSmallerPeerMtu).map(PathChecks::smallerMtu))
                .flatMap(Observation::firstFew);
    }

    private static Finding unconnected(PathStatus path) {
        return Finding.fault(
                "the router cannot connect to " + path.peer(),
                "it has tried from " + path.local() + " for "
                        + path.unconnected().toSeconds() + " s",
                "if that node runs, a firewall blocks connections to it; the router dials port 988 on tcp, and 987 on iWARP");
    }

    private @Nullable Finding stuck(PathStatus path) {
        int errno = seen.pings().getOrDefault(path.peer(), -1);
        String still = "nothing has moved from " + path.local() + " for "
                + path.stalled().toSeconds() + " s";
        if (isStalled(path) && errno == 0 && path.timeoutsInARow() > 0) {
            return Finding.fault(
                    "large packets do not reach " + path.peer(),
                    still + ", though it answers a ping; the MTU here is " + path.mtu(),
                    "give both ends and each switch between them the same MTU");
        }
        String remedy = "check that node's load and console, and then its link and the MTU of the switches";
        if (isStalled(path)) {
            return Finding.fault(
                    path.peer() + " has stalled", still + (errno > 0 ? ", and it answers no ping" : ""), remedy);
        }
        if (errno == Errno.ETIMEDOUT) {
            return Finding.fault(
                    path.peer() + " has stalled",
                    "it answers no ping, and has sent nothing for "
                            + path.unanswered().toSeconds() + " s",
                    remedy);
        }
        return path.health() == 0
                ? Finding.warning(
                        "the path from " + path.local() + " to " + path.peer() + " is silent",
                        "it is avoided",
                        "check the cables and switch ports of both")
                : null;
    }

    /** LNet answers there, and Lustre does not. A server may answer from any of its NIs. */
    private Stream<Finding> silentServers() {
        Map<Nid, PathStatus> byPeer = seen.last().paths().stream()
                .collect(Collectors.toMap(PathStatus::peer, path -> path, (one, other) -> one));
        return seen.last().peers().stream()
                .filter(peer -> peer.nis().stream()
                        .anyMatch(ni -> ni.server() && seen.pings().getOrDefault(ni.nid(), -1) == 0))
                .flatMap(peer -> peer.nis().stream()
                        .filter(PeerNiStatus::server)
                        .flatMap(ni -> Stream.ofNullable(byPeer.get(ni.nid())))
                        .min(Comparator.comparing(PathStatus::unanswered))
                        .stream())
                .filter(path -> path.unansweredMessages() >= MANY_REQUESTS
                        && path.unanswered().compareTo(SERVER_SILENCE) >= 0
                        && path.unanswered().compareTo(MOVED_AWAY) < 0)
                .map(
                        path -> Finding.warning(
                                "the server " + path.peer() + " does not reply",
                                "it answers a ping, but none of " + path.unansweredMessages() + " messages in "
                                        + path.unanswered().toSeconds() + " s",
                                "unless its replies now take another router, check that server's storage and its service threads"));
    }

    private Stream<Finding> losses(List<PathStatus> paths) {
        Map<Ends, PathStatus> earlier =
                seen.first().paths().stream().collect(Collectors.toMap(Ends::of, path -> path, (one, other) -> one));
        return paths.stream()
                .filter(path -> !isStalled(path))
                .map(path -> {
                    PathStatus before = earlier.getOrDefault(Ends.of(path), path);
                    return new Loss(
                            path,
                            path.retransmissions() - before.retransmissions(),
                            path.segments() - before.segments());
                })
                .filter(loss -> loss.segments > 0 || loss.isHigh())
                .collect(Collectors.groupingBy(loss -> loss.path.local(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(this::lossesOfRail);
    }

    /** If most of a rail's paths lose packets, the rail is to blame. */
    private Stream<Finding> lossesOfRail(List<Loss> all) {
        List<Loss> high = all.stream().filter(Loss::isHigh).toList();
        String remedy = "check the cables and the switch ports' error counters";
        if (high.size() > 1 && high.size() > all.size() / 2) {
            return Stream.of(Finding.fault(
                    "the rail " + all.getFirst().path.local() + " loses packets",
                    high.size() + " of its " + all.size() + " busy paths do",
                    remedy));
        }
        return high.stream()
                .map(loss -> Finding.fault(
                        "the path from " + loss.path.local() + " to " + loss.path.peer() + " loses packets",
                        loss.lost < FEWEST_LOSSES
                                ? "it is avoided for that, until probes pass without loss"
                                : loss.lost + " of " + loss.segments + " segments were sent again " + seen.span(),
                        remedy));
    }

    private static Finding smallerMtu(PathStatus path) {
        return Finding.warning(
                "the MTUs of " + path.local() + " and " + path.peer() + " differ",
                "it is " + path.mtu() + " here, and the peer takes segments of only " + path.segmentBytes() + " bytes",
                "give both ends and each switch between them the same MTU");
    }
}
