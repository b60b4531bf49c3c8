package io.lnet.lnetctl.doctor;

import io.lnet.api.Nid;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Traffic;
import io.lnet.internal.config.RouteConfig;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client that crowds out others, and pools and credits that the load has outgrown. */
record LoadChecks(Observation seen) {
    private static final double MIB = 1 << 20;
    private static final double CROWDING_PART = 0.7;

    /** A node with fewer messages, and not even a MiB, is only keeping in touch, so nobody crowds it out. */
    private static final int MESSAGES_OF_WORK = 100;

    private static final int LEAST_MIB_PER_SECOND = 4;

    /** Any busy link has a queue, so only one of this many times its credits counts. */
    private static final int LONG_QUEUE = 4;

    private record Use(PeerStatus node, long bytes, long messages) {}

    Stream<Finding> findings() {
        // Behind a neighbour that has stalled, no pool and no credit is enough.
        boolean hasStall = seen.samples().stream()
                .flatMap(sample -> sample.paths().stream())
                .anyMatch(path -> path.stalled().isPositive());
        return Stream.concat(
                crowding(),
                hasStall
                        ? Stream.empty()
                        : Stream.of(pools(), niCredits(), peerCredits()).flatMap(Observation::firstFew));
    }

    private Stream<Finding> crowding() {
        Map<Nid, Traffic> before = seen.first()
                .peerNis()
                .collect(Collectors.toMap(PeerNiStatus::nid, PeerNiStatus::traffic, (one, other) -> one));
        Set<Nid> gateways =
                seen.config().routes().stream().map(RouteConfig::gateway).collect(Collectors.toSet());
        return seen.last().peers().stream()
                .filter(node -> node.nis().stream().noneMatch(ni -> ni.server() || gateways.contains(ni.nid())))
                .map(node -> new Use(
                        node,
                        growth(node, before, traffic -> traffic.sentBytes() + traffic.receivedBytes()),
                        growth(
                                node,
                                before,
                                traffic -> traffic.sent().total()
                                        + traffic.received().total())))
                .filter(use -> use.messages >= MESSAGES_OF_WORK || use.bytes >= MIB)
                .collect(Collectors.groupingBy(use -> use.node.primary().netValue(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(this::crowdingOnNet);
    }

    private static long growth(PeerStatus node, Map<Nid, Traffic> before, ToLongFunction<Traffic> counter) {
        return node.nis().stream()
                .mapToLong(ni -> counter.applyAsLong(ni.traffic())
                        - counter.applyAsLong(before.getOrDefault(ni.nid(), ni.traffic())))
                .sum();
    }

    private Stream<Finding> crowdingOnNet(List<Use> clients) {
        Use most = Collections.max(clients, Comparator.comparingLong(Use::bytes));
        long all = clients.stream().mapToLong(Use::bytes).sum();
        long mibPerSecond = (long) (most.bytes / MIB / seen.seconds());
        if (clients.size() < 2 || most.bytes < CROWDING_PART * all || mibPerSecond < LEAST_MIB_PER_SECOND) {
            return Stream.empty();
        }
        Nid nid = most.node.primary();
        return Stream.of(Finding.warning(
                nid + " takes " + 100 * most.bytes / all + "% of the bytes on " + nid.net(),
                "it moved " + mibPerSecond + " MiB/s " + seen.span() + ", as one of " + clients.size() + " busy nodes"
                        + (seen.heaviestJob().isEmpty() ? "" : "; the heaviest job is " + seen.heaviestJob()),
                "if others suffer, run 'lnetctl limit add --nid " + nid + " --rate " + Math.ceilDiv(mibPerSecond, 2)
                        + "M'"));
    }

    private Stream<Finding> pools() {
        return Stream.of(
                        pool("tiny", RoutingStatus.Waiting::tiny),
                        pool("small", RoutingStatus.Waiting::small),
                        pool("large", RoutingStatus.Waiting::large))
                .flatMap(found -> found);
    }

    private Stream<Finding> pool(String name, ToIntFunction<RoutingStatus.Waiting> waiting) {
        long size = seen.config().buffers().byKey().getOrDefault(name, 0);
        return isUsual(sample -> waiting.applyAsInt(sample.routing().waiting()) > 0)
                ? Stream.of(Finding.warning(
                        "the " + name + " pool is too small for this load",
                        "messages kept waiting for its " + size + " buffers " + seen.span(),
                        "unless a link is full, run 'lnetctl set " + name + "_buffers " + 2 * size + "'"))
                : Stream.empty();
    }

    private Stream<Finding> niCredits() {
        return seen.last().nis().stream()
                .filter(ni -> isUsual(sample -> sample.nis().stream()
                        .anyMatch(each -> Objects.equals(each.nid(), ni.nid())
                                && each.credits().available() < 0)))
                .map(ni -> Finding.warning(
                        ni.nid() + " has too few credits for this load",
                        "messages kept waiting for its " + ni.credits().max() + " " + seen.span(),
                        "unless its link is full, run 'lnetctl net set --nid " + ni.nid() + " --credits "
                                + 2L * ni.config().tunables().credits() + "'"));
    }

    private Stream<Finding> peerCredits() {
        Map<Nid, Long> longQueues = seen.samples().stream()
                .flatMap(Observation.Sample::peerNis)
                .filter(ni -> -ni.sendCredits().available()
                        >= LONG_QUEUE * ni.sendCredits().max())
                .collect(Collectors.groupingBy(PeerNiStatus::nid, Collectors.counting()));
        return seen.last()
                .peerNis()
                .filter(ni ->
                        longQueues.getOrDefault(ni.nid(), 0L) == seen.samples().size())
                .map(ni -> Finding.warning(
                        ni.nid() + " has too few peer credits for this load, or a full link",
                        -ni.sendCredits().available() + " messages wait for its "
                                + ni.sendCredits().max(),
                        "unless its link is full, raise peer_credits of "
                                + ni.nid().net() + " here and on that node"));
    }

    private boolean isUsual(Predicate<Observation.Sample> state) {
        return seen.samples().stream().filter(state).count() > seen.samples().size() / 2;
    }
}
