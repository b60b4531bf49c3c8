package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.api.NidView;
import io.lnet.internal.admin.PingInfo;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Which of a router's NIDs are left out of what it tells each node. Lustre 2.15 goes on sending to a gateway's NI that is
 * listed as DOWN, but forgets one that is not listed. Any loop may read; only the control loop changes it.
 */
final class WithdrawnRails {
    private final Tables tables;
    private final Map<Nid, Set<Nid>> byPrimary = new ConcurrentHashMap<>();

    WithdrawnRails(Tables tables) {
        this.tables = tables;
    }

    /** Whether a node that could reach that NID can use this NI instead. */
    static boolean standsInFor(Ni ni, Nid lost) {
        return ni.isUsable() && areAlike(ni.nid(), lost);
    }

    /** An NI connects only to NIDs of its own net and size. */
    static boolean areAlike(Nid one, Nid other) {
        return one.netValue() == other.netValue() && one.isLarge() == other.isLarge();
    }

    Set<Nid> from(Peer node) {
        return byPrimary.getOrDefault(node.primary(), Set.of());
    }

    Set<Nid> fromNodeOf(NidView nid) {
        PeerNi known = byPrimary.isEmpty() ? null : tables.peers().find(nid);
        return known == null ? Set.of() : from(known.peer());
    }

    /** Those that may be withdrawn from the node, of the rails that it knows to be down. */
    Set<Nid> withdrawable(Peer node, Set<Nid> down) {
        Set<Nid> already = from(node);
        return down.stream()
                .filter(rail -> !already.contains(rail) && mayBeLeftOut(rail, node))
                .collect(Collectors.toUnmodifiableSet());
    }

    void withdraw(Peer node, Collection<Nid> rails) {
        Set<Nid> next = new HashSet<>(from(node));
        next.addAll(rails);
        set(node, next);
    }

    /** Returns whether the rail had been withdrawn. */
    boolean restore(Peer node, Nid rail) {
        Set<Nid> next = new HashSet<>(from(node));
        return next.remove(rail) && set(node, next);
    }

    /** Lists again what may no longer be left out, and returns whether there was any. */
    boolean review(Peer node) {
        Set<Nid> before = from(node);
        return !before.isEmpty()
                && set(
                        node,
                        before.stream().filter(rail -> mayBeLeftOut(rail, node)).toList());
    }

    void reviewAll() {
        for (Nid primary : byPrimary.keySet()) {
            PeerNi known = tables.peers().find(primary);
            if (known != null && known.peer().primary().equals(primary)) {
                review(known.peer());
            } else {
                forget(primary);
            }
        }
    }

    void forget(Nid primary) {
        byPrimary.remove(primary);
    }

    private boolean set(Peer node, Collection<Nid> rails) {
        Set<Nid> before = from(node);
        if (rails.isEmpty()) {
            forget(node.primary());
        } else {
            byPrimary.put(node.primary(), Set.copyOf(rails));
        }
        return !before.equals(from(node));
    }

    private boolean mayBeLeftOut(Nid rail, Peer node) {
        // Messages are addressed to a node that is no router, so its NIDs must stay known.
        return tables.settings().routing()
                && followsLists(node)
                && hasListedStandIn(rail, node)
                && isAbsent(rail, node);
    }

    /** Without discovery a node only copies the statuses of the NIDs that it has, so it needs to see DOWN. */
    boolean followsLists(Peer node) {
        PingInfo answer = node.ni(0).lastAnswer();
        return tables.settings().discovery() && node.isMultiRail() && answer != null && answer.discovery();
    }

    /** If a whole net were missing, the node would take its route there for multi-hop, and so for alive. */
    private boolean hasListedStandIn(Nid rail, Peer node) {
        Set<Nid> withdrawn = from(node);
        return tables.topology().nis().stream().anyMatch(ni -> standsInFor(ni, rail) && !withdrawn.contains(ni.nid()));
    }

    /** For a neighbour on its net, a rail that has returned stays absent until it has reached that node. */
    private boolean isAbsent(Nid rail, Peer node) {
        boolean isNeighbour = node.nis().stream().anyMatch(ni -> areAlike(ni.nid(), rail));
        return tables.topology().nis().stream()
                .anyMatch(ni -> ni.nid().equals(rail) && (isNeighbour || !ni.isUsable()));
    }
}
