package io.lnet.router.table;

import io.lnet.api.NidView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An immutable snapshot of the local NIs and the routes. Both are few, so look-ups are scans. */
public record Topology(List<Ni> nis, List<LocalNet> nets, List<Route> routes) {
    Topology(List<Ni> nis, List<Route> routes) {
        this(List.copyOf(nis), netsOf(nis), List.copyOf(routes));
    }

    private static List<LocalNet> netsOf(List<Ni> nis) {
        return nis.stream()
                .collect(Collectors.groupingBy(Ni::net, LinkedHashMap::new, Collectors.toUnmodifiableList()))
                .entrySet()
                .stream()
                .map(net -> new LocalNet(net.getKey(), net.getValue()))
                .toList();
    }

    public @Nullable LocalNet net(int id) {
        for (int i = 0; i < nets.size(); i++) {
            if (nets.get(i).id() == id) {
                return nets.get(i);
            }
        }
        return null;
    }

    public @Nullable Ni ni(NidView nid) {
        for (int i = 0; i < nis.size(); i++) {
            if (nis.get(i).nid().is(nid)) {
                return nis.get(i);
            }
        }
        return null;
    }

    public boolean isLocal(NidView nid) {
        return ni(nid) != null;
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
