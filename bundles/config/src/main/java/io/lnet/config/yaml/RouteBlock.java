package io.lnet.config.yaml;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.config.model.Reading;
import io.lnet.config.model.RouteValues;
import io.lnet.config.text.Keys;
import io.lnet.internal.config.RouteConfig;
import java.util.ArrayList;
import java.util.List;

/** The {@code route} block. */
final class RouteBlock {
    private static final Keys KEYS = Keys.of("net", "gateway", "hop", "priority")
            .accepting("hop-count", "health_sensitivity", "state", "type", "seq_no", "detail");

    private RouteBlock() {}

    static List<RouteConfig> read(List<Entry> items, Reading reading) {
        List<RouteConfig> routes = new ArrayList<>();
        for (Entry item : items) {
            Section route = Section.of(item, KEYS);
            route.find("health_sensitivity")
                    .ifPresent(entry -> entry.ignore(reading.warnings(), "a route has no sensitivity of its own"));
            NetId net = RouteValues.remoteNet(route.require("net").setting());
            int hops = route.find("hop", "hop-count")
                    .map(entry -> RouteValues.hops(entry.setting()))
                    .orElse(RouteConfig.UNSET_HOPS);
            int priority = route.find("priority")
                    .map(entry -> RouteValues.priority(entry.setting()))
                    .orElse(0);
            for (Nid gateway : reading.expand(route.require("gateway").setting())) {
                routes.add(new RouteConfig(net, gateway, hops, priority, item.origin()));
            }
        }
        return routes;
    }
}
