package io.lnet.lnetctl.report;

import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.NumberList;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.policy.PolicyNames;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import io.lnet.lnetctl.yaml.Block;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What must change to turn one configuration into another. Order and origins count for nothing, except among rules. */
public final class ConfigDiff {
    private ConfigDiff() {}

    /** One item for each thing that goes, comes or changes, with its settings {@code from} and {@code to}. */
    public static List<Block> between(RouterConfig before, RouterConfig after) {
        Map<String, Map<String, String>> from = things(before);
        Map<String, Map<String, String>> to = things(after);
        List<Block> items = new ArrayList<>();
        from.keySet().stream()
                .filter(name -> !to.containsKey(name))
                .forEach(name -> items.add(new Block().put("del", name)));
        to.forEach((name, settings) -> {
            Map<String, String> old = from.get(name);
            if (old == null) {
                items.add(new Block().put("add", name).put("to", except(settings, Map.of())));
            } else if (!old.equals(settings)) {
                items.add(new Block()
                        .put("change", name)
                        .put("from", except(old, settings))
                        .put("to", except(settings, old)));
            }
        });
        return items;
    }

    private static Block except(Map<String, String> settings, Map<String, String> same) {
        Block block = new Block();
        settings.forEach((key, value) -> {
            if (!value.equals(same.get(key))) {
                block.putWord(key, value);
            }
        });
        return block;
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
