package io.lnet.router.path;

import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Topology;
import org.jspecify.annotations.Nullable;

/** Ranks the nets of a multi-rail peer. */
final class NetRanking {
    private static final int DOWN = -1;
    private static final int ABSENT = -2;

    private NetRanking() {}

    /** The best net that both ends can use: by the peer's health there, then ours, then the longest unused. */
    static @Nullable LocalNet bestShared(Topology topology, Peer peer, int loop) {
        LocalNet best = null;
        for (int i = 0; i < topology.nets().size(); i++) {
            LocalNet net = topology.nets().get(i);
            if (net.isUsable()
                    && health(peer, net.id()) != ABSENT
                    && (best == null || compare(peer, net, best, loop) < 0)) {
                best = net;
            }
        }
        return best;
    }

    /** A peer NI on the best of its nets that a live route reaches: by its health there, then the longest unused. */
    static @Nullable PeerNi onBestRemote(Topology topology, Peer peer, int loop) {
        PeerNi best = null;
        for (int i = 0; i < peer.size(); i++) {
            PeerNi ni = peer.ni(i);
            if (RouteRanking.best(topology, ni.net(), null, loop) != null
                    && (best == null || compareRemote(peer, ni.net(), best.net(), loop) < 0)) {
                best = ni;
            }
        }
        return best;
    }

    /** The health by which a peer NI ranks; one that is down ranks below all that are up. */
    static int health(PeerNi ni) {
        return ni.isUp() ? ni.health().value() : DOWN;
    }

    private static int compare(Peer peer, LocalNet a, LocalNet b, int loop) {
        int order = Integer.compare(health(peer, b.id()), health(peer, a.id()));
        if (order == 0) {
            order = Integer.compare(b.health(), a.health());
        }
        return order != 0 ? order : Long.compare(lastUse(peer, a.id(), loop), lastUse(peer, b.id(), loop));
    }

    private static int compareRemote(Peer peer, int a, int b, int loop) {
        int order = Integer.compare(health(peer, b), health(peer, a));
        return order != 0 ? order : Long.compare(lastUse(peer, a, loop), lastUse(peer, b, loop));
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

    private static long lastUse(Peer peer, int net, int loop) {
        long latest = 0;
        for (int i = 0; i < peer.size(); i++) {
            if (peer.ni(i).net() == net) {
                latest = Math.max(latest, peer.ni(i).lastUse(loop));
            }
        }
        return latest;
    }
}
