package io.lnet.router.table;

import io.lnet.api.NidView;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.Placement;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What all of a node's loops know: its settings, its peers, and the snapshot of its NIs and routes. Any loop may read; only
 * the control loop changes them.
 */
public final class Tables {
    private final int loops;
    private final Udsp udsp = new Udsp();
    private final PeerTable peers;
    private volatile RouterConfig config;
    private volatile boolean drained;
    private volatile boolean stopping;
    private volatile Settings settings;
    private volatile List<RateBudget> budgets = List.of();
    private volatile Topology topology = new Topology(List.of(), List.of());

    public Tables(RouterConfig first, int loops) {
        this(first, loops, Placement.NONE);
    }

    public Tables(RouterConfig first, int loops, Placement placement) {
        this.loops = loops;
        this.config = first;
        this.settings = Settings.of(first, first.routing());
        this.peers = new PeerTable(udsp, loops, placement);
        reconfigure(first);
    }

    public RouterConfig config() {
        return config;
    }

    /** A drain or a stop overrules the configuration. */
    public boolean advertisesRouting() {
        return config.routing() && !drained && !stopping;
    }

    public boolean isDrained() {
        return drained;
    }

    public void drained(boolean isDrained) {
        drained = isDrained;
        settings = Settings.of(config, advertisesRouting() || settings.routing());
    }

    public void beginStop() {
        stopping = true;
    }

    public Settings settings() {
        return settings;
    }

    /** That of the first limit that matches, or null. */
    public @Nullable RateBudget budgetOf(NidView nid) {
        List<RateBudget> all = budgets;
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).limit().nids().matches(nid)) {
                return all.get(i);
            }
        }
        return null;
    }

    /** Whether an NI or a route is configured for that net, whatever their state. */
    public boolean knowsNet(int net) {
        return config.nis().stream().anyMatch(ni -> ni.net().value() == net)
                || config.routes().stream().anyMatch(route -> route.net().value() == net);
    }

    public Udsp udsp() {
        return udsp;
    }

    public PeerTable peers() {
        return peers;
    }

    public Topology topology() {
        return topology;
    }

    /** Whether every next hop towards that NID has {@linkplain Backlog#hasStoppedTaking stopped taking messages}. */
    public boolean hasStoppedTaking(NidView destination) {
        if (topology.net(destination.netValue()) != null) {
            PeerNi known = peers.find(destination);
            return known != null && known.hasStoppedTaking() && !hasRailThatTakes(known.peer());
        }
        List<Route> routes = topology.routes();
        for (int i = 0; i < routes.size(); i++) {
            if (routes.get(i).config().net().value() == destination.netValue()
                    && routes.get(i).takesMessages()) {
                return false;
            }
        }
        return true;
    }

    private boolean hasRailThatTakes(Peer node) {
        for (int i = 0; i < node.size(); i++) {
            PeerNi rail = node.ni(i);
            if (rail.isUp() && !rail.hasStoppedTaking() && topology.net(rail.net()) != null) {
                return true;
            }
        }
        return false;
    }

    public void publish(List<Ni> nis) {
        publish(nis, topology.routes());
    }

    /** Takes everything but the NIs from the configuration. A node that forwards goes on until {@link #stopForwarding}. */
    public void reconfigure(RouterConfig next) {
        config = next;
        settings = Settings.of(next, advertisesRouting() || settings.routing());
        udsp.replace(next.selection().udsp());
        budgets = next.rules().limits().stream()
                .map(limit -> budgets.stream()
                        .filter(old -> old.limit().equals(limit))
                        .findFirst()
                        .orElseGet(() -> new RateBudget(limit)))
                .toList();
        peers.reconfigure(next.nis(), next.global().get(GlobalKey.MAX_PEER_NIDS));
        publish(topology.nis(), routesOf(next));
        joinConfiguredPeers(next.peers());
    }

    public void stopForwarding() {
        settings = Settings.of(config, false);
    }

    private void publish(List<Ni> nis, List<Route> routes) {
        nis.forEach(ni -> ni.priority(udsp.localNiPriority(ni.nid())));
        topology = new Topology(nis, routes);
    }

    /** A route that stays keeps what its gateway last said. */
    private List<Route> routesOf(RouterConfig next) {
        boolean checkBeforeUse = next.global().isOn(GlobalKey.CHECK_ROUTERS_BEFORE_USE)
                && next.global().isOn(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL);
        List<Route> before = topology.routes();
        List<Route> routes = new ArrayList<>();
        for (RouteConfig wanted : next.routes()) {
            routes.add(before.stream()
                    .filter(route -> route.is(wanted))
                    .findFirst()
                    .orElseGet(() -> new Route(wanted, peers.obtain(wanted.gateway()), checkBeforeUse, loops)));
        }
        Set<PeerNi> gateways = new HashSet<>(routes.stream().map(Route::gateway).toList());
        before.forEach(route -> route.gateway().gateway(gateways.contains(route.gateway())));
        gateways.forEach(gateway -> gateway.gateway(true));
        return routes;
    }

    private void joinConfiguredPeers(List<PeerConfig> wanted) {
        List<Peer> before = peers.peers();
        Set<PeerNi> listed = new HashSet<>();
        for (PeerConfig peer : wanted) {
            List<PeerNi> nis = peer.nids().stream().map(peers::obtain).toList();
            listed.addAll(nis);
            Peer.join(peer.multiRail(), true, nis);
        }
        List<PeerNi> deleted = new ArrayList<>();
        for (Peer old : before) {
            List<PeerNi> rest =
                    old.nis().stream().filter(ni -> !listed.contains(ni)).toList();
            if (old.isConfigured()) {
                deleted.addAll(rest);
            } else if (!rest.isEmpty() && rest.size() < old.size()) {
                Peer.join(old.isMultiRail(), false, rest);
            }
        }
        peers.forget(deleted);
    }
}
