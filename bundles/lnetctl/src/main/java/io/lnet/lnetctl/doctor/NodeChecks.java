package io.lnet.lnetctl.doctor;

import io.lnet.api.NetId;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.FaultStatus;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.RouteStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The router's own state: its NIs, routes, rules and drops. */
record NodeChecks(Observation seen) {
    /** These are routine, or another check names their cause. */
    private static final Set<DropReason> EXPLAINED = EnumSet.of(
            DropReason.NO_MATCH,
            DropReason.FAULT_RULE,
            DropReason.ROUTING_LOOP,
            DropReason.ACCESS_DENIED,
            DropReason.FORGED_SOURCE);

    Stream<Finding> findings() {
        List<Finding> found = new ArrayList<>();
        seen.last().nis().forEach(ni -> checkNi(ni, found));
        checkRouting(found);
        for (FaultStatus fault : seen.faults()) {
            String kind = fault.rule().kind().name().toLowerCase(Locale.ROOT);
            found.add(Finding.fault(
                    "a " + kind + " rule is active from " + fault.rule().source() + " to "
                            + fault.rule().destination(),
                    "it has hit " + fault.hit().total() + " messages",
                    "run 'lnetctl fault " + kind + " del --all'"));
        }
        if (seen.last().internalErrors() > 0) {
            found.add(Finding.warning(
                    "the router or an LND has a bug",
                    seen.last().internalErrors() + " exceptions were thrown since the start",
                    "report it with the log, and the file of 'lnetctl doctor --bundle FILE'"));
        }
        return Stream.concat(found.stream(), Observation.firstFew(routes()));
    }

    private static void checkNi(NiStatus ni, List<Finding> found) {
        String name = Objects.toString(ni.nid(), ni.config().label());
        if (ni.state() != NiStatus.State.UP) {
            found.add(Finding.fault(
                    "the NI " + name + " is " + ni.state().name().toLowerCase(Locale.ROOT),
                    ni.reason(),
                    "mend that, and it comes up by itself; or remove it with 'lnetctl net del'"));
        } else if (!ni.reason().isEmpty()) {
            found.add(Finding.warning(
                    "the packets of " + name + " leave by another rail's port",
                    ni.reason(),
                    "run 'lnetctl setup-mrrouting' as root"));
        } else if (ni.health().value() < Health.FULL) {
            found.add(Finding.warning(
                    "the NI " + name + " has lost health",
                    "it has " + ni.health().value() + " of " + Health.FULL,
                    "see 'lnetctl net show -v 5', and check its cable and its switch port"));
        }
    }

    private void checkRouting(List<Finding> found) {
        if (seen.forwarding().state() != ForwardingStatus.State.ON) {
            found.add(Finding.warning(
                    seen.forwarding().drained() ? "the router is drained" : "routing is off",
                    "nodes are told not to use it",
                    "run 'lnetctl set routing 1'"));
        }
    }

    private Stream<Finding> routes() {
        Set<NetId> reached = seen.routes().stream()
                .filter(RouteStatus::up)
                .map(route -> route.config().net())
                .collect(Collectors.toSet());
        return seen.routes().stream()
                .filter(route -> !route.up())
                .map(RouteStatus::config)
                .map(route -> new Finding(
                        reached.contains(route.net()) ? Finding.Severity.WARNING : Finding.Severity.FAULT,
                        "the route to " + route.net() + " through " + route.gateway() + " is down",
                        reached.contains(route.net())
                                ? "other gateways take its traffic"
                                : "no gateway to that net is up",
                        "check that the gateway runs, has routing on, and has an NI up on that net"))
                .sorted(Comparator.comparing(Finding::severity));
    }

    /** They follow from other faults, so they come after those. */
    Stream<Finding> drops() {
        return Stream.of(DropReason.values())
                .filter(reason -> !EXPLAINED.contains(reason) && dropped(reason) > 0)
                .map(reason -> Finding.fault(
                        "messages are dropped as " + reason.name().toLowerCase(Locale.ROOT),
                        dropped(reason) + " " + seen.span(),
                        "the log names each one's source, destination and cause"));
    }

    private long dropped(DropReason reason) {
        return seen.last().statistics().drops().getOrDefault(reason, 0L)
                - seen.first().statistics().drops().getOrDefault(reason, 0L);
    }
}
