package io.lnet.lnetctl.doctor;

import io.lnet.api.Nid;
import io.lnet.internal.admin.FaultStatus;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PathStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.RouterConfig;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What was seen of a router over a few seconds.
 *
 * @param samples at least two, the oldest first
 * @param pings the error number of a ping to each of the {@linkplain PathChecks#suspects suspects}, or 0
 * @param heaviestJob in that time; empty if unknown
 */
public record Observation(
        List<Sample> samples,
        Map<Nid, Integer> pings,
        String heaviestJob,
        RouterConfig config,
        ForwardingStatus forwarding,
        List<RouteStatus> routes,
        List<FaultStatus> faults,
        Mistakes mistakes) {
    /** What changes from moment to moment. */
    public record Sample(
            long atNs,
            Statistics statistics,
            long internalErrors,
            RoutingStatus routing,
            List<NiStatus> nis,
            List<PeerStatus> peers,
            List<PathStatus> paths) {
        Stream<PeerNiStatus> peerNis() {
            return peers.stream().flatMap(peer -> peer.nis().stream());
        }
    }

    /** The worst first. Without a host, only the router is checked. */
    public List<Finding> findings(Optional<HostLimits> host) {
        return Stream.of(
                        new NodeChecks(this).findings(),
                        new PathChecks(this).findings(),
                        MistakeChecks.findings(mistakes),
                        new NodeChecks(this).drops(),
                        new LoadChecks(this).findings(),
                        host.stream().flatMap(limits -> new HostChecks(this, limits).findings()))
                .flatMap(findings -> findings)
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
    }

    Sample first() {
        return samples.getFirst();
    }

    Sample last() {
        return samples.getLast();
    }

    /** The time that it covers, as in "in the last 3 s". */
    String span() {
        return "in the last " + Math.round(seconds()) + " s";
    }

    double seconds() {
        return (last().atNs - first().atNs) / 1e9;
    }

    /** Only the first few of a kind, since a dead switch would bury all else. The last one counts the rest. */
    static Stream<Finding> firstFew(Stream<Finding> findings) {
        int most = 5;
        List<Finding> all = findings.toList();
        if (all.size() <= most) {
            return all.stream();
        }
        Finding last = all.get(most - 1);
        String rest = "; " + (all.size() - most) + " more like it are not shown";
        return Stream.concat(
                all.stream().limit(most - 1),
                Stream.of(new Finding(last.severity(), last.problem(), last.evidence() + rest, last.remedy())));
    }
}
