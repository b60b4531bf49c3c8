package io.lnet.router.path;

import io.lnet.api.Nid;
import io.lnet.api.io.HostInterfaces;
import io.lnet.router.policy.LoopPolicy;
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
public final class PathFinder {
    private final Tables tables;
    private final int loop;
    private final LoopPolicy policy;
    private final CandidateList candidates;
    private long choices;

    public PathFinder(Tables tables, int loop, LoopPolicy policy, HostInterfaces host) {
        this.tables = tables;
        this.loop = loop;
        this.policy = policy;
        this.candidates = new CandidateList(loop, host);
    }

    /** Fills in the path, or returns false if there is none. */
    public boolean find(Path path) {
        Topology topology = tables.topology();
        path.destination = path.requested;
        return switch (path.kind) {
            case FORWARD -> forward(topology, path);
            case REQUEST, CONTROL -> request(topology, path);
            case PROBE -> toExactNid(topology, path, path.fixedNi);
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
        if (!hasBetterRail) {
            return false;
        }
        PeerNi originator = tables.peers().find(path.originator);
        return originator != null && originator.peer().isMultiRail();
    }

    private boolean request(Topology topology, Path path) {
        PeerNi target = tables.peers().obtain(path.requested);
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
            target.preferSource(path.ni());
        }
        return found;
    }

    private boolean respond(Topology topology, Path path) {
        Ni source = path.fixedNi;
        PeerNi neighbour = path.cameThrough;
        if (source != null
                && neighbour != null
                && source.net() != Nid.netOf(path.requested)
                && neighbour.peer().isGateway()) {
            path.ni = source;
            path.nextHop = neighbour;
            return source.isUsable();
        }
        return toExactNid(topology, path, source);
    }

    private boolean toExactNid(Topology topology, Path path, @Nullable Ni source) {
        LocalNet net = topology.net(Nid.netOf(path.destination));
        if (net == null || (source != null && source.net() != net.id())) {
            return throughGateway(topology, path, source);
        }
        path.nextHop = tables.peers().obtain(path.destination);
        return chooseNi(path, net, source);
    }

    private boolean toSharedNet(Topology topology, Path path, Peer node) {
        LocalNet net = NetRanking.bestShared(topology, node, loop);
        if (net == null || !chooseNi(path, net, null)) {
            return false;
        }
        PeerNi rail = choosePeerNi(node, net.id());
        path.nextHop = rail;
        path.destination = rail.nid().value();
        return true;
    }

    private boolean toRemoteNet(Topology topology, Path path, Peer node) {
        PeerNi onNet = NetRanking.onBestRemote(topology, node, loop);
        if (onNet == null) {
            return false;
        }
        path.destination = choosePeerNi(node, onNet.net()).nid().value();
        return throughGateway(topology, path, null);
    }

    private boolean throughGateway(Topology topology, Path path, @Nullable Ni source) {
        Route route = RouteRanking.best(topology, Nid.netOf(path.destination), source, loop);
        LocalNet net = route == null ? null : topology.net(route.gateway().net());
        if (route == null || net == null || !chooseNi(path, net, source)) {
            return false;
        }
        route.markUsed(loop, ++choices);
        path.nextHop = choosePeerNi(route.gateway().peer(), net.id());
        return true;
    }

    private boolean chooseNi(Path path, LocalNet net, @Nullable Ni source) {
        if (source != null) {
            path.ni = source;
            return source.isUsable();
        }
        // The payload is taken to be near the device that received it.
        candidates.clear(
                path.arrivalNi == null ? -1 : path.arrivalNi.numaNode(),
                tables.settings().numaRange());
        for (int i = 0; i < net.nis().size(); i++) {
            if (net.nis().get(i).isUsable()) {
                candidates.add(net.nis().get(i));
            }
        }
        if (candidates.size() == 0) {
            return false;
        }
        path.ni = (Ni) choose();
        return true;
    }

    /** The peer has an NI on the net. Those that are down are offered only if all are. */
    private PeerNi choosePeerNi(Peer node, int net) {
        offer(node, net, true);
        if (candidates.size() == 0) {
            offer(node, net, false);
        }
        return (PeerNi) choose();
    }

    private void offer(Peer node, int net, boolean onlyUp) {
        candidates.clear(-1, 0);
        for (int i = 0; i < node.size(); i++) {
            PeerNi ni = node.ni(i);
            if (ni.net() == net && (ni.isUp() || !onlyUp)) {
                candidates.add(ni);
            }
        }
    }

    private NetInterface choose() {
        NetInterface chosen = candidates.get(candidates.size() == 1 ? 0 : policy.select(candidates));
        chosen.markUsed(loop, ++choices);
        return chosen;
    }
}
