package io.lnet.config.model;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Warnings;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a configuration from fragments. What a later one says replaces what an earlier one said of the same thing. */
public final class Assembly {
    public static final int MAX_NIS = 4096;

    private final Fragment all = new Fragment();
    private final Supplier<List<HostAddress>> host;
    private final Warnings warnings;

    /** A change that would break one of these is refused, whereas a file's route that does not fit is left out. */
    private final Set<RouteConfig> routesInForce = new HashSet<>();

    public Assembly(Supplier<List<HostAddress>> host, Warnings warnings) {
        this.host = host;
        this.warnings = warnings;
    }

    public Assembly add(RouterConfig config) {
        Fragment whole = new Fragment();
        config.nis().stream().map(NiDraft::of).forEach(whole.nis::add);
        whole.routes.addAll(config.routes());
        routesInForce.addAll(config.routes());
        whole.peers.addAll(config.peers());
        whole.routing = config.routing();
        whole.buffers.putAll(config.buffers().byKey());
        whole.global.putAll(config.global().given());
        whole.selection = config.selection();
        whole.rules = config.rules();
        config.niDefaults()
                .forEach((type, defaults) -> whole.lndOptions.put(type, Tunables.of(defaults, Origin.PROGRAM)));
        return add(whole);
    }

    public Assembly add(Fragment fragment) {
        fragment.lndOptions.forEach((type, options) -> all.lndOptions.merge(type, options, Tunables::overriddenBy));
        all.nis.replaceAll(ni -> ni.with(ni.tunables().overriddenBy(lndOptions(fragment, ni))));
        addNis(fragment.nis);
        Set<String> replaced = fragment.routes.stream().map(RouteConfig::label).collect(Collectors.toSet());
        all.routes.removeIf(route -> replaced.contains(route.label()));
        all.routes.addAll(fragment.routes);
        all.siteRoutes.addAll(fragment.siteRoutes);
        addPeers(fragment.peers);
        all.buffers.putAll(fragment.buffers);
        all.global.putAll(fragment.global);
        addSelection(fragment.selection);
        all.rules = all.rules.plus(fragment.rules);
        if (fragment.routing != null) {
            all.routing = fragment.routing;
        }
        return this;
    }

    public RouterConfig build() {
        List<NiConfig> nis = nis();
        List<RouteConfig> routes = usableRoutes(nis);
        boolean isGateway = !all.siteRoutes.isEmpty() && takeSiteRoutes(nis, routes);

        return new RouterConfig(
                nis,
                routes,
                all.peers,
                all.routing == null ? isGateway : all.routing,
                BufferCounts.of(all.buffers),
                new GlobalSettings(all.global),
                all.selection,
                all.lndOptions.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, each -> each.getValue().asDefaults())),
                all.rules);
    }

    public boolean setsRouting() {
        return all.routing != null;
    }

    private void addNis(List<NiDraft> added) {
        if (added.size() > MAX_NIS) {
            throw tooMany(added);
        }
        // A net that was named without an interface asks only that the node be on it.
        all.nis.removeIf(old ->
                old.guessed() && added.stream().anyMatch(ni -> ni.net().equals(old.net())));
        List<NiDraft> earlier = new ArrayList<>(all.nis);
        for (NiDraft ni : added) {
            Optional<NiDraft> same = earlier.stream().filter(ni::isSameNi).findFirst();
            if (same.isPresent()) {
                NiDraft old = same.get();
                earlier.remove(old);
                all.nis.set(all.nis.indexOf(old), old.updatedBy(ni));
            } else if (!ni.guessed()
                    || earlier.stream().noneMatch(old -> old.net().equals(ni.net()))) {
                all.nis.add(ni);
            }
        }
        if (all.nis.size() > MAX_NIS) {
            throw tooMany(all.nis);
        }
    }

    private static ConfigException tooMany(List<NiDraft> nis) {
        return new ConfigException(nis.get(MAX_NIS).origin(), "net", "more than the limit of " + MAX_NIS + " NIs");
    }

    private void addPeers(List<PeerConfig> added) {
        Map<Nid, Integer> earlier = new HashMap<>();
        for (int i = 0; i < all.peers.size(); i++) {
            earlier.put(all.peers.get(i).primary(), i);
        }
        for (PeerConfig peer : added) {
            Integer at = earlier.remove(peer.primary());
            if (at == null) {
                all.peers.add(peer);
            } else {
                List<Nid> nids = new ArrayList<>(all.peers.get(at).nids());
                nids.addAll(peer.nids());
                all.peers.set(at, new PeerConfig(peer.primary(), peer.multiRail(), nids, peer.origin()));
            }
        }
    }

    private void addSelection(SelectionConfig added) {
        Map<NetId, String> byNet = new HashMap<>(all.selection.netPolicies());
        byNet.putAll(added.netPolicies());
        List<UdspRule> rules = new ArrayList<>(all.selection.udsp());
        List<UdspRule> earlier = rules.stream().map(UdspRule::withoutPriority).toList();
        for (UdspRule rule : added.udsp()) {
            int at = earlier.indexOf(rule.withoutPriority());
            if (at < 0) {
                rules.add(rule);
            } else {
                rules.set(at, rule);
            }
        }
        all.selection =
                new SelectionConfig(added.policy() == null ? all.selection.policy() : added.policy(), byNet, rules);
    }

    private List<NiConfig> nis() {
        Map<NetId, NiTunables> firstOfNet = new HashMap<>();
        List<NiConfig> nis = new ArrayList<>();
        for (NiDraft ni : all.nis) {
            if (ni.guessed() && ni.name() == null) {
                throw new ConfigException(
                        ni.origin(), ni.net().toString(), "names no interface, and this host has none but loopback");
            }
            Tunables module = lndOptions(all, ni);
            // The kernel keeps these for each net, so a later NI that does not repeat them has those of the first.
            NiTunables common =
                    ni.tunables().common(firstOfNet.getOrDefault(ni.net(), module.common(NiTunables.DEFAULT)));
            firstOfNet.putIfAbsent(ni.net(), common);
            List<Setting> ofLnd = module.overriddenBy(ni.tunables()).ofLnd();
            nis.add(new NiConfig(
                    ni.net(),
                    ni.name(),
                    ni.nid(),
                    common,
                    ofLnd,
                    ni.origin(),
                    ni.tunables().partitions()));
        }
        return nis;
    }

    private static Tunables lndOptions(Fragment fragment, NiDraft ni) {
        return fragment.lndOptions.getOrDefault(ni.net().type(), Tunables.NONE);
    }

    /** A site may give all its nodes one list. */
    private List<RouteConfig> usableRoutes(List<NiConfig> nis) {
        Set<NetId> localNets = nis.stream().map(NiConfig::net).collect(Collectors.toSet());
        Set<Nid> localNids = routesInForce.containsAll(all.routes) ? Set.of() : localNids(nis);
        List<RouteConfig> usable = new ArrayList<>();
        for (RouteConfig route : all.routes) {
            Optional<String> fault =
                    routesInForce.contains(route) ? Optional.empty() : whyUnusable(route, localNets, localNids);
            fault.ifPresentOrElse(
                    why -> warnings.add(route.origin(), "route to " + route.net(), "left out: " + why),
                    () -> usable.add(route));
        }
        return usable;
    }

    private static Optional<String> whyUnusable(RouteConfig route, Set<NetId> localNets, Set<Nid> localNids) {
        if (localNets.contains(route.net())) {
            return Optional.of("it is a local net");
        }
        if (!localNets.contains(route.gateway().net())) {
            return Optional.of("no local NI reaches " + route.gateway());
        }
        return localNids.contains(route.gateway()) ? Optional.of(route.gateway() + " is this node") : Optional.empty();
    }

    private Set<Nid> localNids(List<NiConfig> nis) {
        return nis.stream().flatMap(this::nidOf).collect(Collectors.toSet());
    }

    /** One {@code routes} option serves a whole site. Returns whether it names this node as a gateway. */
    private boolean takeSiteRoutes(List<NiConfig> nis, List<RouteConfig> routes) {
        Set<NetId> localNets = nis.stream().map(NiConfig::net).collect(Collectors.toSet());
        Set<Nid> localNids = localNids(nis);
        Set<String> taken = routes.stream().map(RouteConfig::label).collect(Collectors.toCollection(HashSet::new));
        boolean isGateway = false;
        for (RouteConfig route : all.siteRoutes) {
            if (localNids.contains(route.gateway())) {
                isGateway = true;
            } else if (!localNets.contains(route.gateway().net())) {
                if (!localNets.contains(route.net())) {
                    warnings.add(route.origin(), "routes", "left out: no local NI reaches " + route.gateway());
                }
            } else if (!localNets.contains(route.net()) && taken.add(route.label())) {
                routes.add(route);
            }
        }
        return isGateway;
    }

    private Stream<Nid> nidOf(NiConfig ni) {
        if (ni.nid() != null) {
            return Stream.of(ni.nid());
        }
        List<HostAddress> own = host.get().stream()
                .filter(address -> address.name().equals(ni.interfaceName()))
                .toList();
        // Which IPv6 address it takes, if any, is settled only when it starts.
        return Stream.concat(own.stream().limit(1), own.stream().filter(HostAddress::isIpv6))
                .map(address -> Nid.of(ni.net(), address.address()));
    }
}
