package io.lnet.config;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.RouteConfig;
import java.util.ArrayList;
import java.util.List;

/** The {@code route} block. */
final class RouteBlock {
    private static final int MAX_HOPS = 255;
    private static final Keys KEYS = Keys.of("net", "gateway", "hop", "priority")
            .accepting("hop-count", "health_sensitivity", "state", "type", "seq_no", "detail");

    private RouteBlock() {}

    static List<RouteConfig> read(List<Entry> items, NidBudget budget, Warnings warnings) {
        List<RouteConfig> routes = new ArrayList<>();
        for (Entry item : items) {
            Section route = Section.of(item, KEYS);
            route.find("health_sensitivity")
                    .ifPresent(entry -> warnings.ignored(entry, "a route has no sensitivity of its own"));
            Entry netEntry = route.require("net");
            NetId net = netEntry.parse(NetId::parse);
            if (net.type() == NetType.LO) {
                throw netEntry.refuse("lo cannot be routed to");
            }
            int hops = route.find("hop", "hop-count").map(RouteBlock::hops).orElse(RouteConfig.UNSET_HOPS);
            // Lustre takes a priority of -1 as "not given".
            int priority = route.find("priority")
                    .map(entry -> Math.max(0, entry.setting().asInteger(-1, Integer.MAX_VALUE)))
                    .orElse(0);
            for (Nid gateway : budget.expand(route.require("gateway"))) {
                routes.add(new RouteConfig(net, gateway, hops, priority, item.origin()));
            }
        }
        return routes;
    }

    private static int hops(Entry entry) {
        boolean unset = entry.setting().value().equals(Integer.toString(RouteConfig.UNSET_HOPS));
        return unset ? RouteConfig.UNSET_HOPS : entry.setting().asInteger(1, MAX_HOPS);
    }
}
