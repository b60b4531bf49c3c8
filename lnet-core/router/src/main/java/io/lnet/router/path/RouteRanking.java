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

/** Ranks the live routes to a NID: UDSP, priority, hops, the gateway's health, queue and credits, then the oldest. */
final class RouteRanking {
    private final Udsp udsp;
    private final int loop;

    RouteRanking(Udsp udsp, int loop) {
        this.udsp = udsp;
        this.loop = loop;
    }

    @Nullable
    Route best(Topology topology, NidView destination, @Nullable Ni source) {
        List<Route> routes = topology.routes();
        Route best = null;
        for (int i = 0; i < routes.size(); i++) {
            Route route = routes.get(i);
            if (route.config().net().value() == destination.netValue()
                    && isUsable(topology, route, source)
                    && (best == null || compare(route, best, destination) < 0)) {
                best = route;
            }
        }
        return best;
    }

    private static boolean isUsable(Topology topology, Route route, @Nullable Ni source) {
        LocalNet net = topology.net(route.gateway().net());
        return net != null && net.isUsable() && (source == null || source.net() == net.id()) && route.isAlive();
    }

    private int compare(Route a, Route b, NidView destination) {
        int order = Boolean.compare(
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
