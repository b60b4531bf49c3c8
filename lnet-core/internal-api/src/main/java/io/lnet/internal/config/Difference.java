package io.lnet.internal.config;

import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.NumberList;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.policy.PolicyNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One thing that goes, comes or changes between two configurations, with the settings that differ. Order and origins count
 * for nothing, except among UDSP rules.
 *
 * @param verb del, add or change
 */
public record Difference(String verb, String thing, Map<String, String> from, Map<String, String> to) {
    public static List<Difference> between(RouterConfig before, RouterConfig after) {
        Map<String, Map<String, String>> from = things(before);
        Map<String, Map<String, String>> to = things(after);
        List<Difference> all = new ArrayList<>();
        from.keySet().stream()
                .filter(name -> !to.containsKey(name))
                .forEach(name -> all.add(new Difference("del", name, Map.of(), Map.of())));
        to.forEach((name, settings) -> {
            Map<String, String> old = from.get(name);
            if (old == null) {
                all.add(new Difference("add", name, Map.of(), settings));
            } else if (!old.equals(settings)) {
                all.add(new Difference("change", name, except(old, settings), except(settings, old)));
            }
        });
        return all;
    }

    /** The first few differences on one line, or empty if there are none. */
    public static String summary(RouterConfig before, RouterConfig after) {
        int most = 10;
        List<Difference> all = between(before, after);
        return all.stream().limit(most).map(Difference::toString).collect(Collectors.joining("; "))
                + (all.size() > most ? "; and " + (all.size() - most) + " more" : "");
    }

    @Override
    public String toString() {
        return verb + " " + thing + (from.isEmpty() ? "" : " from " + from + " to")
                + (to.isEmpty() && from.isEmpty() ? "" : " " + to);
    }

    private static Map<String, String> except(Map<String, String> settings, Map<String, String> same) {
        Map<String, String> rest = new TreeMap<>(settings);
        rest.entrySet().removeAll(same.entrySet());
        return rest;
    }

    private static Map<String, Map<String, String>> things(RouterConfig config) {
        Map<String, Map<String, String>> things = new LinkedHashMap<>();
        config.nis().forEach(ni -> things.put("net " + ni.label(), settingsOf(ni)));
        for (RouteConfig route : config.routes()) {
            things.put(
                    "route " + route.net() + " through " + route.gateway(),
                    texts(Map.of("hop", route.hops(), "priority", route.priority())));
        }
        for (PeerConfig peer : config.peers()) {
            String nids = peer.nids().stream().sorted().map(Nid::toString).collect(Collectors.joining(","));
            things.put("peer " + peer.primary(), texts(Map.of("Multi-Rail", peer.multiRail() ? 1 : 0, "nids", nids)));
        }

        things.put("routing", texts(Map.of("enable", config.routing() ? 1 : 0)));
        things.put("buffers", texts(config.buffers().byKey()));
        things.put(
                "global",
                texts(Stream.of(GlobalKey.values()).collect(Collectors.toMap(GlobalKey::key, config.global()::get))));
        SelectionConfig selection = config.selection();
        Map<String, String> policies = texts(selection.netPolicies());
        policies.put("node", Objects.requireNonNullElse(selection.policy(), PolicyNames.DEFAULT));
        things.put("policy", policies);
        for (int i = 0; i < selection.udsp().size(); i++) {
            things.put("udsp " + i, texts(partsOf(selection.udsp().get(i))));
        }
        config.rules().limits().forEach(limit -> things.put("limit " + limit.nids(), Map.of("rate", limit.rate())));
        config.rules().access().forEach(rule -> things.put("access " + rule, Map.of()));
        return things;
    }

    private static Map<String, String> settingsOf(NiConfig ni) {
        Map<String, String> settings = texts(ni.tunables().byKey());
        ni.lndTunables().forEach(setting -> settings.put(setting.key(), setting.value()));
        if (!ni.partitions().isEmpty()) {
            settings.put("CPT", NumberList.format(ni.partitions()));
        }
        if (ni.interfaceName() != null) {
            settings.put("interface", ni.interfaceName());
        }
        return settings;
    }

    private static Map<String, Object> partsOf(UdspRule rule) {
        return switch (rule) {
            case UdspRule.LocalPriority(NidPattern src, long priority) -> Map.of("src", src, "priority", priority);
            case UdspRule.PeerPriority(NidPattern dst, long priority) -> Map.of("dst", dst, "priority", priority);
            case UdspRule.PreferredSource(NidPattern src, NidPattern dst) -> Map.of("src", src, "dst", dst);
            case UdspRule.PreferredGateway(NidPattern dst, NidPattern rte) -> Map.of("dst", dst, "rte", rte);
        };
    }

    private static Map<String, String> texts(Map<?, ?> values) {
        Map<String, String> texts = new TreeMap<>();
        values.forEach((key, value) -> texts.put(String.valueOf(key), String.valueOf(value)));
        return texts;
    }
}
