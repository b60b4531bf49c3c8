package io.lnet.router.path;

import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import org.jspecify.annotations.Nullable;

/** A net may hold both IPv4 and IPv6 NIs, but the two ends of a link are of one family: both large, or neither. */
final class Families {
    private static final int NO_LINK = 0;
    private static final int ALL_DOWN = 1;
    private static final int UP = 2;

    private Families() {}

    /** Whether the source, or else some usable NI of the net, could dial some NI of the node. */
    static boolean share(LocalNet net, @Nullable Ni source, Peer node) {
        return links(net, source, node, false) != NO_LINK || links(net, source, node, true) != NO_LINK;
    }

    /** Whether to use large NIDs. The preference holds unless the other family has a better link. */
    static boolean choose(LocalNet net, @Nullable Ni source, Peer node, boolean preferLarge) {
        int preferred = links(net, source, node, preferLarge);
        boolean isAsGood = preferred == UP || preferred >= links(net, source, node, !preferLarge);
        return isAsGood ? preferLarge : !preferLarge;
    }

    private static int links(LocalNet net, @Nullable Ni source, Peer node, boolean large) {
        if (source == null ? !net.hasUsable(large) : source.nid().isLarge() != large) {
            return NO_LINK;
        }
        int best = NO_LINK;
        for (int i = 0; i < node.size() && best != UP; i++) {
            PeerNi ni = node.ni(i);
            if (ni.net() == net.id() && ni.nid().isLarge() == large) {
                best = ni.isUp() ? UP : ALL_DOWN;
            }
        }
        return best;
    }
}
