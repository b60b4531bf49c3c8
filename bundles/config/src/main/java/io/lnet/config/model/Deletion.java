package io.lnet.config.model;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import io.lnet.internal.config.AccessRule;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RateLimit;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.TrafficRules;
import io.lnet.internal.config.UdspRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Takes a fragment's NIs, routes, peers and rules out of a configuration. */
public record Deletion(Fragment fragment, Origin file) implements UnaryOperator<RouterConfig> {
    @Override
    public RouterConfig apply(RouterConfig config) {
        List<NiConfig> nis = nis(config);
        return new RouterConfig(
                nis,
                routes(config, nis),
                peers(config),
                config.routing(),
                config.buffers(),
                config.global(),
                selection(config.selection()),
                config.niDefaults(),
                rules(config.rules()));
    }

    private List<NiConfig> nis(RouterConfig config) {
        List<NiConfig> nis = new ArrayList<>(config.nis());
        for (NiDraft gone : fragment.nis) {
            boolean wholeNet = gone.guessed() || (gone.name() == null && gone.nid() == null);
            if (!nis.removeIf(ni -> wholeNet ? ni.net().equals(gone.net()) : gone.isSameNi(NiDraft.of(ni)))) {
                throw missing(gone.origin(), "net", gone.label());
            }
        }
        return nis;
    }

    /** As in the kernel, a route goes with the last NI on its gateway's net. */
    private List<RouteConfig> routes(RouterConfig config, List<NiConfig> nis) {
        Map<String, RouteConfig> routes = new LinkedHashMap<>();
        config.routes().forEach(route -> routes.put(route.label(), route));
        for (RouteConfig gone : fragment.routes) {
            if (routes.remove(gone.label()) == null) {
                throw missing(gone.origin(), "route", gone.label());
            }
        }
        fragment.siteRoutes.forEach(gone -> routes.remove(gone.label()));
        Set<NetId> nets = nis.stream().map(NiConfig::net).collect(Collectors.toSet());
        return routes.values().stream()
                .filter(route -> nets.contains(route.gateway().net()))
                .toList();
    }

    /** A peer goes if only its primary NID is named, or all its NIDs. Otherwise it loses the others that are named. */
    private List<PeerConfig> peers(RouterConfig config) {
        Map<Nid, PeerConfig> peers = new LinkedHashMap<>();
        config.peers().forEach(peer -> peers.put(peer.primary(), peer));
        for (PeerConfig gone : fragment.peers) {
            PeerConfig peer = peers.get(gone.primary());
            if (peer == null) {
                throw missing(gone.origin(), "peer", gone.primary().toString());
            }
            List<Nid> left = new ArrayList<>(peer.nids());
            for (Nid nid : gone.nids()) {
                if (!left.remove(nid)) {
                    throw missing(gone.origin(), "peer ni", nid + " of peer " + peer.primary());
                }
            }
            if (left.isEmpty() || gone.nids().size() == 1) {
                peers.remove(peer.primary());
            } else {
                peers.put(peer.primary(), new PeerConfig(peer.primary(), peer.multiRail(), left, peer.origin()));
            }
        }
        return List.copyOf(peers.values());
    }

    private SelectionConfig selection(SelectionConfig old) {
        List<UdspRule> rules = new ArrayList<>(old.udsp());
        List<UdspRule> gone = fragment.selection.udsp();
        for (int i = 0; i < gone.size(); i++) {
            if (!rules.remove(gone.get(i))) {
                throw missing(file, "udsp", "rule " + i + " of this file");
            }
        }
        Map<NetId, String> byNet = new HashMap<>(old.netPolicies());
        byNet.keySet().removeAll(fragment.selection.netPolicies().keySet());
        return new SelectionConfig(old.policy(), byNet, rules);
    }

    private TrafficRules rules(TrafficRules old) {
        List<NidPattern> limited =
                fragment.rules.limits().stream().map(RateLimit::nids).toList();
        for (NidPattern gone : limited) {
            if (old.limits().stream().noneMatch(limit -> limit.nids().equals(gone))) {
                throw missing(file, "limit", gone.toString());
            }
        }
        for (AccessRule gone : fragment.rules.access()) {
            if (!old.access().contains(gone)) {
                throw missing(file, "access", gone.toString());
            }
        }
        return old.without(limit -> limited.contains(limit.nids()), fragment.rules.access()::contains);
    }

    private static ConfigException missing(Origin origin, String key, String what) {
        return new ConfigException(origin, key, what + " is not configured");
    }
}
