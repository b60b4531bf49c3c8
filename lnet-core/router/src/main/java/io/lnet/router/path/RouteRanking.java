package io.lnet.router.path;

import io.lnet.api.NidView;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Topology;
import io.lnet.router.table.Udsp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ranks the live routes to a NID: whether its NIDs fit, UDSP, priority, hops, the gateway's health, queue and credits, then the oldest. */
record RouteRanking(Udsp udsp, int loop) {
    @Nullable
    Route best(Topology topology, Path path, @Nullable Ni source) {
        return best(
                topology, path.destination, source, path.hasLargeNid(), path.kind == Path.Kind.FORWARD ? path : null);
    }

    /** For a message of this node. */
    @Nullable
    Route best(Topology topology, NidView destination) {
        return best(topology, destination, null, destination.isLarge(), null);
    }

    private @Nullable Route best(
            Topology topology, NidView destination, @Nullable Ni source, boolean large, @Nullable Path forwarded) {
        List<Route> routes = topology.routes();
        Route best = null;
        for (int i = 0; i < routes.size(); i++) {
            Route route = routes.get(i);
            if (route.config().net().value() != destination.netValue() || !isUsable(topology, route, source)) {
                continue;
            }
            if (forwarded != null
                    && forwarded.cameThrough != null
                    && route.loopsBackTo(forwarded.cameThrough, destination)) {
                forwarded.loopingRoute = route;
            } else if (best == null || compare(route, best, destination, large, forwarded == null) < 0) {
                best = route;
            }
        }
        return best;
    }

    private static boolean isUsable(Topology topology, Route route, @Nullable Ni source) {
        LocalNet net = topology.net(route.gateway().net());
        return net != null
                && net.isUsable()
                && (source == null || source.net() == net.id())
                && route.isAlive()
                && Families.share(net, source, route.gateway().peer());
    }

    /**
     * An IPv6 gateway surely takes a large NID, an IPv4 one on a tcp net may, and no other does. An own message that has none
     * would gain one, as its source, by leaving over IPv6.
     */
    private static int fit(PeerNi gateway, boolean large, boolean own) {
        if (gateway.nid().isLarge()) {
            return large || !own ? 1 : 0;
        }
        if (!large) {
            return 1;
        }
        return gateway.carriesLargeNids() ? 0 : -1;
    }

    private int compare(Route a, Route b, NidView destination, boolean large, boolean own) {
        int order = Integer.compare(fit(b.gateway(), large, own), fit(a.gateway(), large, own));
        if (order != 0) {
            return order;
        }
        order = Boolean.compare(
                udsp.prefersGateway(destination, b.gateway().peer()),
                udsp.prefersGateway(destination, a.gateway().peer()));
        if (order == 0) {
            order = Integer.compare(a.config().priority(), b.config().priority());
        }
        if (order == 0) {
            order = Integer.compare(a.hopsForRanking(), b.hopsForRanking());
        }
        if (order == 0) {
            order = compare(bestNi(a), bestNi(b));
        }
        return order != 0 ? order : Long.compare(a.lastUse(loop), b.lastUse(loop));
    }

    private static PeerNi bestNi(Route route) {
        PeerNi best = route.gateway();
        Peer node = best.peer();
        for (int i = 0; i < node.size(); i++) {
            PeerNi ni = node.ni(i);
            if (ni.net() == best.net() && ni.isUp() && (!best.isUp() || compare(ni, best) < 0)) {
                best = ni;
            }
        }
        return best;
    }

    private static int compare(PeerNi a, PeerNi b) {
        int order = Integer.compare(b.health().value(), a.health().value());
        if (order == 0) {
            order = Long.compare(a.queuedBytes(), b.queuedBytes());
        }
        return order != 0 ? order : Integer.compare(b.availableCredits(), a.availableCredits());
    }
}
