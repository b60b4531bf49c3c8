package io.lnet.router.discovery;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.internal.admin.PingInfo;
import io.lnet.router.health.HealthRules;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Folds what a node says of itself into the peer table and the routes. Only the control loop may call. */
record PeerMerger(Tables tables, HealthRules health) {
    /** Returns the record that the source belongs to afterwards. */
    Peer merge(PeerNi source, PingInfo info) {
        Peer peer = source.peer().isConfigured() ? source.peer() : adoptNids(source, info);
        for (PingInfo.Ni listed : info.nis()) {
            PeerNi ni = tables.peers().find(listed.nid());
            if (ni != null && ni.peer() == peer) {
                // Only a neighbour can be pinged back to health.
                LocalNet net = tables.topology().net(ni.net());
                if (ni.isUp()
                        && !listed.up()
                        && net != null
                        && net.hasUsable(ni.nid().isLarge())) {
                    health.lowerPeer(ni);
                }
                ni.listed(listed.up());
            }
        }
        boolean avoidAsymmetric = tables.settings().global().isOn(GlobalKey.AVOID_ASYM_ROUTER_FAILURE);
        for (Route route : tables.topology().routes()) {
            if (route.gateway().peer() == peer) {
                route.judge(info, avoidAsymmetric);
            }
        }
        peer.nis().forEach(health::watchIfShunned);
        peer.nis().forEach(ni -> ni.wantDiscovery(false));
        PingInfo kept = withoutOthersNids(info, peer);
        peer.nis().forEach(ni -> ni.answered(kept));
        return peer;
    }

    /** What is kept of an answer must not outgrow the records that the table's limit counts. */
    private static PingInfo withoutOthersNids(PingInfo info, Peer peer) {
        List<PingInfo.Ni> own = info.nis().stream()
                .filter(listed -> peer.has(listed.nid()))
                .limit(peer.size())
                .toList();
        return new PingInfo(info.multiRail(), info.discovery(), info.routing(), info.sequence(), own);
    }

    private Peer adoptNids(PeerNi source, PingInfo info) {
        boolean multiRail =
                info.multiRail() && info.discovery() && tables.settings().discovery();
        List<PeerNi> members = multiRail ? withLostGateways(claimable(source, info), source) : List.of(source);
        Peer before = source.peer();
        if (members.isEmpty()
                || (before.isMultiRail() == multiRail && before.nis().equals(members))) {
            return before;
        }
        List<Peer> replaced = new ArrayList<>(members.stream().map(PeerNi::peer).toList());
        replaced.add(before);
        Peer peer = Peer.join(multiRail, false, members);
        for (Peer old : replaced.stream().distinct().toList()) {
            List<PeerNi> left =
                    old.nis().stream().filter(ni -> ni.peer() == old).toList();
            if (old == before || members.contains(old.ni(0))) {
                tables.peers().forget(left);
            } else if (!left.isEmpty()) {
                // A NID has moved from another node, whose own list is now in doubt.
                Peer.join(old.isMultiRail(), false, left);
                left.forEach(ni -> ni.wantDiscovery(true));
            }
        }
        return peer;
    }

    /** A router stops listing a rail that it has lost. A route that names that rail must go on by the others. */
    private List<PeerNi> withLostGateways(List<PeerNi> listed, PeerNi source) {
        if (!listed.contains(source)) {
            return listed;
        }
        Stream<PeerNi> lost = tables.topology().routes().stream()
                .map(Route::gateway)
                .filter(gateway -> gateway.peer() == source.peer() && !gateway.isUp());
        return Stream.concat(listed.stream(), lost).distinct().toList();
    }

    /**
     * The listed NIDs, less any that are this node's or that the administrator gave to another peer. Access rules trust a
     * gateway, so while there are any, only a gateway itself can say which NIDs are its own.
     */
    private List<PeerNi> claimable(PeerNi source, PingInfo info) {
        boolean mayClaimGateways =
                source.peer().isGateway() || tables.settings().rules().access().isEmpty();
        return info.nis().stream()
                .map(PingInfo.Ni::nid)
                .distinct()
                .filter(this::couldBeAPeers)
                .map(nid -> tables.peers().admitNamed(nid))
                .filter(ni -> !ni.isRefused()
                        && !ni.peer().isConfigured()
                        && (mayClaimGateways || !ni.peer().isGateway()))
                .toList();
    }

    private boolean couldBeAPeers(Nid nid) {
        return !nid.equals(Nid.ANY)
                && nid.net().type() != NetType.LO
                && !tables.topology().isLocal(nid);
    }
}
