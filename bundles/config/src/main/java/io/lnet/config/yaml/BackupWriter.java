package io.lnet.config.yaml;

import io.lnet.api.NetId;
import io.lnet.api.NidPattern;
import io.lnet.api.NumberList;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.AccessRule;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RateLimit;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.UdspRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the YAML of Lustre 2.17's {@code export --backup}, whose indentation no YAML library gives. */
public final class BackupWriter {
    private static final Pattern PLAIN = Pattern.compile("(?!null$)-?\\w[\\w.@-]*");
    private static final List<GlobalKey> EXPORTED = List.of(
            GlobalKey.NUMA_RANGE,
            GlobalKey.MAX_INTERFACES,
            GlobalKey.DISCOVERY,
            GlobalKey.DROP_ASYM_ROUTE,
            GlobalKey.RETRY_COUNT,
            GlobalKey.TRANSACTION_TIMEOUT,
            GlobalKey.HEALTH_SENSITIVITY,
            GlobalKey.RESPONSE_TRACKING,
            GlobalKey.RECOVERY_LIMIT,
            GlobalKey.MAX_RECOVERY_PING_INTERVAL);

    private final StringBuilder out = new StringBuilder();
    private boolean startsItem;

    private BackupWriter() {}

    public static String write(RouterConfig config) {
        BackupWriter writer = new BackupWriter();
        writer.nets(config);
        writer.list("route", config.routes(), writer::route);
        writer.list("peer", config.peers(), writer::peer);
        writer.key(0, "routing");
        writer.pair(4, "enable", config.routing() ? 1 : 0);
        writer.key(0, "buffers");
        config.buffers().byKey().forEach((pool, count) -> writer.pair(4, pool, count));
        writer.global(config.global(), config.selection().policy());
        writer.udsp(config.selection().udsp());
        writer.list("limit", config.rules().limits(), writer::limit);
        writer.list("access", config.rules().access(), writer::access);
        return writer.out.toString();
    }

    private void nets(RouterConfig config) {
        Map<NetId, List<NiConfig>> byNet = new LinkedHashMap<>();
        config.nis()
                .forEach(ni -> byNet.computeIfAbsent(ni.net(), net -> new ArrayList<>())
                        .add(ni));
        Map<NetId, String> policies = config.selection().netPolicies();
        policies.keySet().stream()
                .sorted(Comparator.comparingInt(NetId::value))
                .forEach(net -> byNet.putIfAbsent(net, List.of()));
        list("net", byNet.entrySet(), net -> {
            pair(6, "net type", net.getKey());
            pair(6, SelectionKeys.POLICY, policies.get(net.getKey()));
            list(6, "local NI(s)", net.getValue(), this::ni);
        });
    }

    private void ni(NiConfig ni) {
        pair(12, "nid", ni.nid());
        if (ni.interfaceName() != null) {
            key(12, "interfaces");
            pair(18, "0", ni.interfaceName());
        }
        key(12, "tunables");
        ni.tunables().byKey().forEach((key, value) -> pair(18, key, value));
        if (!ni.lndTunables().isEmpty()) {
            key(12, "lnd tunables");
            ni.lndTunables().forEach(setting -> pair(18, scalar(setting.key()), setting.value()));
        }
        pair(12, "CPT", ni.partitions().isEmpty() ? null : NumberList.format(ni.partitions()));
    }

    private void route(RouteConfig route) {
        pair(6, "net", route.net());
        pair(6, "gateway", route.gateway());
        pair(6, "hop", route.hops());
        pair(6, "priority", route.priority());
    }

    private void peer(PeerConfig peer) {
        pair(6, "primary nid", peer.primary());
        pair(6, "Multi-Rail", peer.multiRail());
        list(6, "peer ni", peer.nids(), nid -> pair(12, "nid", nid));
    }

    /** Keys that the kernel does not export are written only if they were changed, so that it can import the rest. */
    private void global(GlobalSettings global, @Nullable String policy) {
        key(0, "global");
        for (GlobalKey key : GlobalKey.values()) {
            if (EXPORTED.contains(key) || global.get(key) != key.fallback()) {
                pair(4, key.key(), global.get(key));
            }
            if (key == GlobalKey.HEALTH_SENSITIVITY) {
                pair(4, "lnd_timeout", global.lndTimeoutSeconds());
            }
        }
        pair(4, SelectionKeys.POLICY, policy);
    }

    private void udsp(List<UdspRule> rules) {
        if (!rules.isEmpty()) {
            key(0, "udsp");
        }
        for (int i = 0; i < rules.size(); i++) {
            pair(4, "- idx", i);
            switch (rules.get(i)) {
                case UdspRule.LocalPriority rule -> ranking("src", rule.src(), rule.priority());
                case UdspRule.PeerPriority rule -> ranking("dst", rule.dst(), rule.priority());
                case UdspRule.PreferredSource rule -> {
                    pair(6, "src", rule.src());
                    pair(6, "dst", rule.dst());
                }
                case UdspRule.PreferredGateway rule -> {
                    pair(6, "dst", rule.dst());
                    pair(6, "rte", rule.rte());
                }
            }
        }
    }

    private void limit(RateLimit limit) {
        pair(6, "nid", limit.nids());
        pair(6, "rate", limit.rate());
    }

    private void access(AccessRule rule) {
        pair(6, "net", rule.nets());
        pair(6, rule.verb(), rule.nids());
    }

    private void ranking(String key, NidPattern pattern, long priority) {
        pair(6, key, pattern);
        key(6, "action");
        pair(10, "priority", priority);
    }

    private <T> void list(String key, Collection<T> items, Consumer<T> writer) {
        list(0, key, items, writer);
    }

    private <T> void list(int indent, String key, Collection<T> items, Consumer<T> writer) {
        if (!items.isEmpty()) {
            key(indent, key);
        }
        for (T item : items) {
            startsItem = true;
            writer.accept(item);
        }
    }

    private void key(int indent, String key) {
        line(indent, key + ":");
    }

    private void pair(int indent, String key, @Nullable Object value) {
        if (value != null) {
            line(indent, key + ": " + scalar(value.toString()));
        }
    }

    private void line(int indent, String text) {
        out.append(startsItem ? " ".repeat(indent - 6) + "-     " : " ".repeat(indent))
                .append(text)
                .append('\n');
        startsItem = false;
    }

    private static String scalar(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        return text.codePoints()
                .mapToObj(c ->
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\U%08X".formatted(c) : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
