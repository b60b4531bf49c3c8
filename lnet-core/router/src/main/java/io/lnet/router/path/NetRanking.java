package io.lnet.router.path;

import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Topology;
import io.lnet.router.table.Udsp;
import org.jspecify.annotations.Nullable;

/** Ranks the nets of a multi-rail peer. */
record NetRanking(Udsp udsp, RouteRanking routes, int loop) {
    private static final int DOWN = -1;
    private static final int ABSENT = -2;

    /** The best net that both ends can use: by the peer's health and priority there, then ours, then the longest unused. */
    @Nullable
    LocalNet bestShared(Topology topology, Peer peer, Path path) {
        LocalNet best = null;
        for (int i = 0; i < topology.nets().size(); i++) {
            LocalNet net = topology.nets().get(i);
            if (hasRail(net, peer, path) && (best == null || compare(peer, net, best) < 0)) {
                best = net;
            }
        }
        return best;
    }

    private static boolean hasRail(LocalNet net, Peer peer, Path path) {
        for (int i = 0; i < peer.size(); i++) {
            PeerNi ni = peer.ni(i);
            if (ni.net() == net.id()
                    && path.mayEndAt(ni)
                    && net.hasUsable(ni.nid().isLarge())) {
                return true;
            }
        }
        return false;
    }

    /**
     * A peer NI on the best of its nets that a live route reaches: by health, priority, then the longest unused. One whose
     * NID has the size of its gateway's comes first, since a message between the two sizes may be dropped on its way.
     */
    @Nullable
    PeerNi onBestRemote(Topology topology, Peer peer) {
        PeerNi best = null;
        boolean bestFits = false;
        for (int i = 0; i < peer.size(); i++) {
            PeerNi ni = peer.ni(i);
            Route route = routes.best(topology, ni.nid());
            if (route == null) {
                continue;
            }
            boolean fits = route.gateway().nid().isLarge() == ni.nid().isLarge();
            if (best == null || (fits == bestFits ? compareRemote(peer, ni.net(), best.net()) < 0 : fits)) {
                best = ni;
                bestFits = fits;
            }
        }
        return best;
    }

    /** The health by which a peer NI ranks; one that is down ranks below all that are up. */
    static int health(PeerNi ni) {
        return ni.isUp() ? ni.health().value() : DOWN;
    }

    private int compare(Peer peer, LocalNet a, LocalNet b) {
        int order = compareStanding(peer, a.id(), b.id());
        if (order == 0) {
            order = Integer.compare(b.health(), a.health());
        }
        if (order == 0) {
            order = Long.compare(udsp.localNetPriority(a.id()), udsp.localNetPriority(b.id()));
        }
        if (order == 0) {
            order = Long.compare(lastUse(peer, a.id()), lastUse(peer, b.id()));
        }
        return order != 0 ? order : Long.compare(lastUse(a), lastUse(b));
    }

    private int compareRemote(Peer peer, int a, int b) {
        int order = compareStanding(peer, a, b);
        return order != 0 ? order : Long.compare(lastUse(peer, a), lastUse(peer, b));
    }

    private int compareStanding(Peer peer, int a, int b) {
        int order = Integer.compare(health(peer, b), health(peer, a));
        return order != 0 ? order : Long.compare(udsp.peerNetPriority(a), udsp.peerNetPriority(b));
    }

    private static int health(Peer peer, int net) {
        int best = ABSENT;
        for (int i = 0; i < peer.size(); i++) {
            if (peer.ni(i).net() == net) {
                best = Math.max(best, health(peer.ni(i)));
            }
        }
        return best;
    }

    private long lastUse(Peer peer, int net) {
        long latest = 0;
        for (int i = 0; i < peer.size(); i++) {
            if (peer.ni(i).net() == net) {
                latest = Math.max(latest, peer.ni(i).lastUse(loop));
            }
        }
        return latest;
    }

    private long lastUse(LocalNet net) {
        long latest = 0;
        for (int i = 0; i < net.nis().size(); i++) {
            latest = Math.max(latest, net.nis().get(i).lastUse(loop));
        }
        return latest;
    }
}
