package io.lnet.router.table;

import io.lnet.api.NidView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An immutable snapshot of the local NIs and the routes. Both are few, so look-ups are scans. */
public final class Topology {
    private final List<Ni> nis;
    private final List<LocalNet> nets;
    private final List<Route> routes;

    Topology(List<Ni> nis, List<Route> routes) {
        this.nis = List.copyOf(nis);
        this.routes = List.copyOf(routes);
        this.nets = nis.stream()
                .collect(Collectors.groupingBy(Ni::net, LinkedHashMap::new, Collectors.toUnmodifiableList()))
                .entrySet()
                .stream()
                .map(net -> new LocalNet(net.getKey(), net.getValue()))
                .toList();
    }

    public List<Ni> nis() {
        return nis;
    }

    public List<LocalNet> nets() {
        return nets;
    }

    public List<Route> routes() {
        return routes;
    }

    public @Nullable LocalNet net(int id) {
        for (int i = 0; i < nets.size(); i++) {
            if (nets.get(i).id() == id) {
                return nets.get(i);
            }
        }
        return null;
    }

    public boolean isLocal(NidView nid) {
        for (int i = 0; i < nis.size(); i++) {
            if (nis.get(i).nid().is(nid)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the neighbour is a gateway, and another node is one too. */
    public boolean hasOtherGatewayThan(PeerNi neighbour) {
        for (int i = 0; i < routes.size() && neighbour.peer().isGateway(); i++) {
            if (routes.get(i).gateway().peer() != neighbour.peer()) {
                return true;
            }
        }
        return false;
    }

    /** Whether a configured route to that net goes through this neighbour's node. */
    public boolean routesThrough(int remoteNet, PeerNi neighbour) {
        for (int i = 0; i < routes.size(); i++) {
            Route route = routes.get(i);
            if (route.config().net().value() == remoteNet && route.gateway().peer() == neighbour.peer()) {
                return true;
            }
        }
        return false;
    }
}
