package io.lnet.router.path;

import io.lnet.api.policy.Choice;
import io.lnet.router.policy.FallbackSelector;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import io.lnet.router.table.Topology;
import org.jspecify.annotations.Nullable;

/** Decides which interfaces a message may use, and lets the policy pick among them. It serves one loop. */
final class PathFinder {
    private final Tables tables;
    private final Chooser chooser;
    private final CandidateList candidates;
    private final NetRanking nets;
    private final RouteRanking routes;

    PathFinder(Tables tables, Chooser chooser, CandidateList candidates) {
        this.tables = tables;
        this.chooser = chooser;
        this.candidates = candidates;
        this.routes = new RouteRanking(tables.udsp(), candidates.loop());
        this.nets = new NetRanking(tables.udsp(), routes, candidates.loop());
    }

    /** Fills in the path, or returns false if there is none. */
    boolean find(Path path) {
        Topology topology = tables.topology();
        path.destination.set(path.requested);
        return switch (path.kind) {
            case FORWARD -> forward(topology, path);
            case REQUEST, CONTROL ->
                path.fixedNi == null ? request(topology, path) : toExactNid(topology, path, path.fixedNi);
            case PING, PROBE -> toExactNid(topology, path, path.fixedNi);
            case RESPONSE -> respond(topology, path);
        };
    }

    private boolean forward(Topology topology, Path path) {
        PeerNi target = tables.peers().find(path.requested);
        if (target != null && shouldChangeRail(topology, path, target) && toSharedNet(topology, path, target.peer())) {
            return true;
        }
        return toExactNid(topology, path, null);
    }

    /** An originator that is not multi-rail would not accept an answer from another NID. */
    private boolean shouldChangeRail(Topology topology, Path path, PeerNi target) {
        Peer node = target.peer();
        if (node.size() == 1) {
            return false;
        }
        LocalNet net = topology.net(target.net());
        boolean hasBetterRail = net == null || !net.isUsable();
        for (int i = 0; i < node.size() && !hasBetterRail; i++) {
            PeerNi other = node.ni(i);
            hasBetterRail = NetRanking.health(other) > NetRanking.health(target) && topology.net(other.net()) != null;
        }
        return hasBetterRail && chooser.isMultiRail(path.originator);
    }

    private boolean request(Topology topology, Path path) {
        PeerNi target = chooser.peerNi(path.requested);
        Peer node = target.peer();
        if (node.isMultiRail()) {
            return toSharedNet(topology, path, node) || toRemoteNet(topology, path, node);
        }
        if (path.kind == Path.Kind.CONTROL && topology.net(target.net()) != null) {
            return toExactNid(topology, path, null);
        }
        Ni preferred = target.preferredSource();
        if (preferred != null && toExactNid(topology, path, preferred)) {
            return true;
        }
        boolean found = toExactNid(topology, path, null);
        if (found && preferred == null) {
            chooser.rememberSource(target, path.ni());
        }
        return found;
    }

    private boolean respond(Topology topology, Path path) {
        Ni source = path.fixedNi;
        PeerNi neighbour = path.cameThrough;
        if (source != null
                && neighbour != null
                && source.net() != path.requested.netValue()
                && neighbour.peer().isGateway()) {
            path.ni = source;
            path.nextHop = neighbour;
            return source.isUsable();
        }
        return toExactNid(topology, path, source);
    }

    private boolean toExactNid(Topology topology, Path path, @Nullable Ni source) {
        LocalNet net = topology.net(path.destination.netValue());
        if (net == null || (source != null && source.net() != net.id())) {
            return throughGateway(topology, path, source);
        }
        path.nextHop = chooser.peerNi(path.destination);
        return chooseNi(path, net, source, path.nextHop.peer(), path.nextHop, path.destination.isLarge());
    }

    private boolean toSharedNet(Topology topology, Path path, Peer node) {
        LocalNet net = nets.bestShared(topology, node, path);
        if (net == null) {
            return false;
        }
        boolean asked = path.requested.isLarge();
        boolean large = path.kind == Path.Kind.FORWARD ? asked : Families.choose(net, null, node, asked);
        if (!chooseBothEnds(path, net, null, node, large)) {
            return false;
        }
        path.destination.set(path.nextHop().nid());
        return true;
    }

    private boolean toRemoteNet(Topology topology, Path path, Peer node) {
        PeerNi onNet = nets.onBestRemote(topology, node);
        if (onNet == null) {
            return false;
        }
        // No policy is asked: a send's outcome tells of the next hop, and nothing of the NI behind it.
        offerPeerNis(path, node, onNet.net(), null, onNet.nid().isLarge());
        NetInterface rail = candidates.get(FallbackSelector.select(candidates));
        chooser.markUsed(rail);
        path.destination.set(rail.nid());
        return throughGateway(topology, path, null);
    }

    private boolean throughGateway(Topology topology, Path path, @Nullable Ni source) {
        Route route = routes.best(topology, path, source);
        LocalNet net = route == null ? null : topology.net(route.gateway().net());
        if (route == null || net == null) {
            return false;
        }
        Peer gateway = route.gateway().peer();
        if (!chooseBothEnds(path, net, source, gateway, Families.choose(net, source, gateway, path.hasLargeNid()))) {
            return false;
        }
        chooser.markUsed(route);
        if (path.nextHop().peer().has(path.destination)) {
            // A router takes a message for its far side's NID as a protocol error, and closes the connection.
            path.destination.set(path.nextHop().nid());
        }
        return true;
    }

    /** Both ends have a large NID, or neither has. The node has such an NI on the net. */
    private boolean chooseBothEnds(Path path, LocalNet net, @Nullable Ni source, Peer node, boolean large) {
        offerPeerNis(path, node, net.id(), null, large);
        if (!chooseNi(path, net, source, node, candidates.size() == 1 ? candidates.get(0) : null, large)) {
            return false;
        }
        offerPeerNis(path, node, net.id(), path.ni(), large);
        path.nextHop = (PeerNi) choose(path.remote);
        return true;
    }

    private boolean chooseNi(
            Path path, LocalNet net, @Nullable Ni source, Peer node, @Nullable NetInterface nextHop, boolean large) {
        if (source != null) {
            path.ni = source;
            return source.isUsable();
        }
        candidates.clear(path, Choice.LOCAL_NI, nextHop);
        if (nextHop == null) {
            candidates.leadsTo(node);
        }
        for (int i = 0; i < net.nis().size(); i++) {
            Ni ni = net.nis().get(i);
            if (ni.isUsable() && ni.nid().isLarge() == large) {
                candidates.add(ni);
            }
        }
        if (candidates.size() == 0) {
            return false;
        }
        path.ni = (Ni) choose(path.local);
        return true;
    }

    /** Those that are down are offered only if all are. */
    private void offerPeerNis(Path path, Peer node, int net, @Nullable Ni source, boolean large) {
        candidates.clear(path, Choice.PEER_NI, source);
        addPeerNis(node, net, large, true);
        if (candidates.size() == 0) {
            addPeerNis(node, net, large, false);
        }
    }

    private void addPeerNis(Peer node, int net, boolean large, boolean onlyUp) {
        for (int i = 0; i < node.size(); i++) {
            PeerNi ni = node.ni(i);
            if (ni.net() == net && ni.nid().isLarge() == large && (ni.isUp() || !onlyUp)) {
                candidates.addPeer(ni);
            }
        }
    }

    private NetInterface choose(Path.Leg leg) {
        NetInterface chosen = chooser.choose(candidates, leg);
        chooser.markUsed(chosen);
        return chosen;
    }
}
