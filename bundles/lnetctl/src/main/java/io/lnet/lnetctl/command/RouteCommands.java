package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.admin.Administration;
import io.lnet.lnetctl.report.PeerReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "route", description = "Routes to remote networks.")
final class RouteCommands {
    private final Invocation invocation;

    RouteCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "show", description = "Show the routes that match every filter.")
    void show(
            @Option(
                            names = {"-n", "--net"},
                            paramLabel = "NET",
                            description = "Only routes to this net.")
                    @Nullable
                    NetId net,
            @Option(
                            names = {"-g", "--gateway"},
                            paramLabel = "NID",
                            description = "Only routes through this gateway.")
                    @Nullable
                    Nid gateway,
            @Option(
                            names = {"-c", "--hop", "--hop-count"},
                            paramLabel = "HOPS",
                            description = "Only routes with this hop count.")
                    @Nullable
                    Integer hops,
            @Option(
                            names = {"-p", "--priority"},
                            paramLabel = "N",
                            description = "Only routes with this priority.")
                    @Nullable
                    Integer priority,
            @Option(
                            names = {"-v", "--verbose"},
                            description = "Add the hop count, priority, state and type.")
                    boolean verbose) {
        List<Block> routes = invocation.ask(Administration::routes).stream()
                .filter(route -> passes(net, route.config().net())
                        && passes(gateway, route.config().gateway())
                        && passes(hops, route.config().hops())
                        && passes(priority, route.config().priority()))
                .map(route -> PeerReport.route(route, verbose))
                .toList();
        invocation.print(Layout.WIDE, new Block().put("route", routes));
    }

    private static boolean passes(@Nullable Object filter, Object value) {
        return filter == null || filter.equals(value);
    }
}
