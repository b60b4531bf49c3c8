package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.internal.config.RouteConfig;
import io.lnet.lnetctl.yaml.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "route", description = "Routes to remote networks.")
record RouteCommands(Invocation invocation) {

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
        Predicate<RouteConfig> wanted = route -> passes(net, route.net())
                && passes(gateway, route.gateway())
                && passes(hops, route.hops())
                && passes(priority, route.priority());
        invocation.printUnlessEmpty(Layout.WIDE, new Shows(invocation).routes(wanted, verbose));
    }

    @Command(
            name = "add",
            description = "Add a route through each gateway.",
            footer = {"", "Example:", "  lnetctl route add --net o2ib2 --gateway 10.2.0.[8-9]@o2ib"})
    void add(
            @Option(
                            names = {"-n", "--net"},
                            required = true,
                            paramLabel = "NET",
                            description = "The remote net.")
                    NetId net,
            @Option(
                            names = {"-g", "--gateway"},
                            required = true,
                            paramLabel = "NID",
                            description = "NIDs on local nets: a list, with ranges.")
                    List<String> texts,
            @Option(
                            names = {"-c", "--hop", "--hop-count"},
                            defaultValue = "-1",
                            paramLabel = "HOPS",
                            description = "Routers on the way, from 1 to 255.")
                    int hops,
            @Option(
                            names = {"-p", "--priority"},
                            defaultValue = "0",
                            paramLabel = "N",
                            description = "Lower wins (default: 0).")
                    int priority,
            @Option(names = "--health_sensitivity", paramLabel = "N", description = "No effect, as in Lustre 2.17.")
                    @Nullable
                    Integer sensitivity) {
        List<Nid> gateways = Arguments.nids(texts);
        if (sensitivity != null) {
            invocation.warn("--health_sensitivity has no effect");
        }
        invocation.update(config -> {
            List<RouteConfig> routes = new ArrayList<>(config.routes());
            for (Nid gateway : gateways) {
                if (config.nis().stream().noneMatch(ni -> ni.net().equals(gateway.net()))) {
                    throw new CommandFailure(Errno.EHOSTUNREACH, "no local NI is on the net of the gateway " + gateway);
                }
                RouteConfig wanted = new RouteConfig(net, gateway, hops, priority, Invocation.TYPED);
                Optional<RouteConfig> present = config.routes().stream()
                        .filter(route -> route.label().equals(wanted.label()))
                        .findFirst();
                if (present.isEmpty()) {
                    routes.add(wanted);
                } else if (present.get().hops() != hops || present.get().priority() != priority) {
                    throw new CommandFailure(
                            Errno.EEXIST,
                            "there is already a route to " + net + " through " + gateway
                                    + ", with another hop count or priority");
                }
            }
            return config.withRoutes(routes.toArray(RouteConfig[]::new));
        });
    }

    @Command(name = "del", description = "Remove routes to a net.")
    void del(
            @Option(
                            names = {"-n", "--net"},
                            required = true,
                            paramLabel = "NET",
                            description = "The remote net.")
                    NetId net,
            @Option(
                            names = {"-g", "--gateway"},
                            paramLabel = "NID",
                            description = "Only those through these gateways: a list, with ranges.")
                    @Nullable
                    List<String> texts) {
        Set<Nid> gateways = Set.copyOf(Arguments.nids(texts));
        invocation.update(config -> {
            List<RouteConfig> routes = new ArrayList<>(config.routes());
            if (!routes.removeIf(
                    route -> route.net().equals(net) && (texts == null || gateways.contains(route.gateway())))) {
                throw new CommandFailure(
                        Errno.ENOENT,
                        "there is no route to " + net + (texts == null ? "" : " through " + String.join(" ", texts)));
            }
            return config.withRoutes(routes.toArray(RouteConfig[]::new));
        });
    }

    private static boolean passes(@Nullable Object filter, Object value) {
        return filter == null || filter.equals(value);
    }
}
