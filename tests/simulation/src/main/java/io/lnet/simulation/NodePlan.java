package io.lnet.simulation;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.List;

/** What the administrator wants one node to be. Faults change it, and a restart reads it. */
final class NodePlan {
    final String name;
    final int loops;

    /** The zone of an end node, or the lower of a router's two. */
    final int zone;

    final boolean isRouter;
    final List<Rail> rails = new ArrayList<>();
    final List<RouteConfig> routes = new ArrayList<>();

    /** All but the NIs and the routes. */
    RouterConfig settings;

    NodePlan(String name, int loops, int zone, boolean isRouter, RouterConfig settings) {
        this.name = name;
        this.loops = loops;
        this.zone = zone;
        this.isRouter = isRouter;
        this.settings = settings.withRouting(isRouter);
    }

    boolean isIn(int someZone) {
        return someZone == zone || (isRouter && someZone == zone + 1);
    }

    List<Nid> nids() {
        return rails.stream().map(rail -> rail.nid).toList();
    }

    List<NetType> netTypes() {
        return rails.stream()
                .map(rail -> rail.isRdma() ? NetType.O2IB : NetType.TCP)
                .distinct()
                .toList();
    }

    boolean isOn(NetId net) {
        return rails.stream().anyMatch(rail -> !rail.deleted && rail.nid.net().equals(net));
    }

    RouterConfig config() {
        return settings.withNis(rails.stream()
                        .filter(rail -> !rail.deleted)
                        .map(rail -> rail.config)
                        .toArray(NiConfig[]::new))
                .withRoutes(routes.stream()
                        .filter(route -> isOn(route.gateway().net()))
                        .toArray(RouteConfig[]::new));
    }

    @Override
    public String toString() {
        return name;
    }
}
