package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.io.HostInterfaces;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.TrafficRules;
import io.lnet.internal.config.UdspRule;
import io.lnet.lnetctl.report.NetReport;
import io.lnet.lnetctl.report.NodeReport;
import io.lnet.lnetctl.report.PathsReport;
import io.lnet.lnetctl.report.PeerReport;
import io.lnet.lnetctl.report.SelectionReport;
import io.lnet.lnetctl.report.UdspReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Json;
import io.lnet.lnetctl.yaml.Layout;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The documents that the show commands, {@code export} and {@code import --show} share. An empty filter passes all. */
record Shows(Invocation invocation) {
    Block nets(List<NetId> only, int level) {
        List<NiStatus> nis = invocation.ask(Administration::nis);
        for (NetId net : only) {
            if (net.type() != NetType.LO
                    && nis.stream().noneMatch(ni -> ni.config().net().equals(net))) {
                throw new CommandFailure(Errno.ENOENT, "no local NI is on net " + net);
            }
        }
        List<Integer> nodes = invocation
                .findService(HostInterfaces.class)
                .map(HostInterfaces::numaNodes)
                .orElse(List.of(0));
        NetReport report = new NetReport(level, nodes, invocation.config().selection(), paths(level));
        return new Block().put("net", report.nets(nis, net -> only.isEmpty() || only.contains(net)));
    }

    Block peers(List<Nid> only, int level) {
        List<PeerStatus> peers = sortedPeers().stream()
                .filter(peer -> only.isEmpty() || peer.nis().stream().anyMatch(ni -> only.contains(ni.nid())))
                .toList();
        if (!only.isEmpty() && peers.isEmpty()) {
            throw new CommandFailure(
                    Errno.ENOENT, "no peer has the NID " + only.getFirst() + (only.size() > 1 ? " or the others" : ""));
        }
        RouterConfig config = invocation.config();
        Set<Nid> gateways = config.routes().stream().map(RouteConfig::gateway).collect(Collectors.toSet());

        UdspReport udsp = new UdspReport(
                config.selection().udsp(),
                invocation.localNids(),
                gateways.stream().sorted().toList());
        PathsReport paths = paths(level);
        return new Block().put("peer", peers, peer -> PeerReport.peer(peer, level, gateways, udsp, paths));
    }

    private PathsReport paths(int level) {
        return new PathsReport(level >= PathsReport.LEVEL ? invocation.ask(Administration::paths) : List.of());
    }

    List<PeerStatus> sortedPeers() {
        return invocation.ask(Administration::peers).stream()
                .sorted(Comparator.comparing(PeerStatus::primary))
                .toList();
    }

    Block routes(Predicate<RouteConfig> wanted, boolean verbose) {
        List<Block> routes = invocation.ask(Administration::routes).stream()
                .filter(route -> wanted.test(route.config()))
                .map(route -> PeerReport.route(route, verbose))
                .toList();
        return new Block().put("route", routes);
    }

    Block routing() {
        return NodeReport.routing(invocation.ask(Administration::routing));
    }

    Block global() {
        return NodeReport.global(invocation.config());
    }

    Block udsp() {
        List<UdspRule> rules = invocation.config().selection().udsp();
        return new Block().put("udsp", SelectionReport.rules(rules));
    }

    /** The kernel's lnetctl knows neither block, so an empty one is left out. */
    Block rules() {
        TrafficRules rules = invocation.config().rules();
        return new Block()
                .putAll(rules.limits().isEmpty() ? new Block() : LimitCommands.document(rules))
                .putAll(rules.access().isEmpty() ? new Block() : AccessCommands.document(rules));
    }

    Block statistics() {
        return NodeReport.statistics(invocation.ask(Administration::statistics));
    }

    /** Several documents as one, each in the layout of its own show command. */
    String join(List<Block> wide, List<Block> classic) {
        Block first = new Block();
        Block second = new Block();
        wide.forEach(first::putAll);
        classic.forEach(second::putAll);
        return invocation.isJson()
                ? Json.write(first.putAll(second))
                : Layout.WIDE.write(first) + Layout.CLASSIC.write(second);
    }
}
