package io.lnet.internal.config;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A node's whole configuration; the constructor refuses parts that contradict each other. In a container, the router
 * starts when one is published as a service.
 */
public record RouterConfig(
        List<NiConfig> nis,
        List<RouteConfig> routes,
        List<PeerConfig> peers,
        boolean routing,
        BufferCounts buffers,
        GlobalSettings global,
        SelectionConfig selection,
        Map<NetType, NiDefaults> niDefaults,
        TrafficRules rules) {
    public RouterConfig {
        nis = List.copyOf(nis);
        routes = List.copyOf(routes);
        peers = List.copyOf(peers);
        niDefaults = Map.copyOf(niDefaults);
        checkNis(nis);
        checkRoutes(nis, routes);
        checkPeers(peers, global.get(GlobalKey.MAX_INTERFACES));
    }

    /** A node with these NIs that does not forward. */
    public static RouterConfig of(NiConfig... nis) {
        return new RouterConfig(
                List.of(nis),
                List.of(),
                List.of(),
                false,
                BufferCounts.DEFAULT,
                GlobalSettings.DEFAULT,
                SelectionConfig.DEFAULT,
                Map.of(),
                TrafficRules.NONE);
    }

    public RouterConfig withNis(NiConfig... replacement) {
        return new RouterConfig(
                List.of(replacement), routes, peers, routing, buffers, global, selection, niDefaults, rules);
    }

    public RouterConfig withRoutes(RouteConfig... replacement) {
        return new RouterConfig(
                nis, List.of(replacement), peers, routing, buffers, global, selection, niDefaults, rules);
    }

    public RouterConfig withPeers(PeerConfig... replacement) {
        return new RouterConfig(
                nis, routes, List.of(replacement), routing, buffers, global, selection, niDefaults, rules);
    }

    public RouterConfig withRouting(boolean enabled) {
        return new RouterConfig(nis, routes, peers, enabled, buffers, global, selection, niDefaults, rules);
    }

    public RouterConfig withBuffers(BufferCounts replacement) {
        return new RouterConfig(nis, routes, peers, routing, replacement, global, selection, niDefaults, rules);
    }

    public RouterConfig withSelection(SelectionConfig replacement) {
        return new RouterConfig(nis, routes, peers, routing, buffers, global, replacement, niDefaults, rules);
    }

    public RouterConfig withRules(TrafficRules replacement) {
        return new RouterConfig(nis, routes, peers, routing, buffers, global, selection, niDefaults, replacement);
    }

    public RouterConfig with(GlobalKey key, int value) {
        return new RouterConfig(
                nis, routes, peers, routing, buffers, global.with(key, value), selection, niDefaults, rules);
    }

    /** For a new NI on that net: those of the net's first NI, or else of the module options. */
    public NiDefaults defaultsOn(NetId net) {
        NetType type = net.type();
        return nis.stream()
                .filter(ni -> ni.net().equals(net))
                .findFirst()
                .map(first -> new NiDefaults(first.tunables(), first.lndTunables()))
                .orElse(type == null ? NiDefaults.NONE : niDefaults.getOrDefault(type, NiDefaults.NONE));
    }

    private static void checkNis(List<NiConfig> nis) {
        Map<String, Origin> seen = new HashMap<>();
        for (NiConfig ni : nis) {
            Origin first = seen.putIfAbsent(ni.label(), ni.origin());
            if (first != null) {
                throw new ConfigException(ni.origin(), "local NI(s)", ni.label() + " is already set at " + first);
            }
        }
    }

    private static void checkRoutes(List<NiConfig> nis, List<RouteConfig> routes) {
        Set<NetId> localNets = new HashSet<>();
        Set<Nid> localNids = new HashSet<>();
        for (NiConfig ni : nis) {
            localNets.add(ni.net());
            if (ni.nid() != null) {
                localNids.add(ni.nid());
            }
        }
        Map<String, Origin> seen = new HashMap<>();
        for (RouteConfig route : routes) {
            Nid gateway = route.gateway();
            if (localNets.contains(route.net())) {
                throw new ConfigException(route.origin(), "net", route.net() + " is a local net, so it needs no route");
            }
            if (!localNets.contains(gateway.net())) {
                throw new ConfigException(route.origin(), "gateway", "no local NI is on the net of " + gateway);
            }
            if (localNids.contains(gateway)) {
                throw new ConfigException(route.origin(), "gateway", gateway + " is this node");
            }

            Origin first = seen.putIfAbsent(route.label(), route.origin());
            if (first != null) {
                throw new ConfigException(route.origin(), "gateway", route.label() + " is already set at " + first);
            }
        }
    }

    private static void checkPeers(List<PeerConfig> peers, int maxNids) {
        Map<Nid, PeerConfig> owners = new HashMap<>();
        for (PeerConfig peer : peers) {
            if (peer.nids().size() > maxNids) {
                throw new ConfigException(
                        peer.origin(),
                        "peer ni",
                        "peer " + peer.primary() + " has " + peer.nids().size() + " NIDs; max_interfaces is "
                                + maxNids);
            }
            for (Nid nid : peer.nids()) {
                PeerConfig owner = owners.putIfAbsent(nid, peer);
                if (owner != null) {
                    throw new ConfigException(
                            peer.origin(), "nid", nid + " already belongs to the peer at " + owner.origin());
                }
            }
        }
    }
}
