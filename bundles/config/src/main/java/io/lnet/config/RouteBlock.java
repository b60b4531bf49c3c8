package io.lnet.config;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.RouteConfig;
import io.lnet.api.config.Setting;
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
            NetId net = remoteNet(route.require("net").setting());
            int hops = route.find("hop", "hop-count")
                    .map(entry -> hops(entry.setting()))
                    .orElse(RouteConfig.UNSET_HOPS);
            int priority = route.find("priority")
                    .map(entry -> priority(entry.setting()))
                    .orElse(0);
            for (Nid gateway : budget.expand(route.require("gateway").setting())) {
                routes.add(new RouteConfig(net, gateway, hops, priority, item.origin()));
            }
        }
        return routes;
    }

    static NetId remoteNet(Setting setting) {
        NetId net = Values.parse(setting, setting.value(), NetId::parse);
        if (net.type() == NetType.LO) {
            throw setting.refuse("lo cannot be routed to");
        }
        return net;
    }

    static int hops(Setting setting) {
        boolean unset = setting.value().equals(Integer.toString(RouteConfig.UNSET_HOPS));
        return unset ? RouteConfig.UNSET_HOPS : setting.asInteger(1, MAX_HOPS);
    }

    /** Lustre takes -1 as "not given". */
    static int priority(Setting setting) {
        return Math.max(0, setting.asInteger(-1, Integer.MAX_VALUE));
    }
}
