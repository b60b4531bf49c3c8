package io.lnet.config;

import io.lnet.api.NetId;
import io.lnet.api.NetType;
import io.lnet.api.NumberList;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiDefaults;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An NI's {@code tunables} and {@code lnd tunables} together, since Lustre has written LND keys under both, and its {@code CPT}. */
final class Tunables {
    static final Tunables NONE = new Tunables(Map.of(), List.of());
    static final Keys COMMON = Keys.of("peer_timeout", "peer_credits", "peer_buffer_credits", "credits");

    /** It stands among the LND's tunables, on any net, but the router reads it. */
    static final GlobalKey SKIP_ROUTE_SETUP = GlobalKey.SKIP_MR_ROUTE_SETUP;

    private static final int MAX_KEYS = 128;
    private static final String NOT_GIVEN = "-1";

    private final Map<String, Setting> settings;

    private final List<Integer> partitions;

    private Tunables(Map<String, Setting> settings, List<Integer> partitions) {
        this.partitions = partitions;
        this.settings = settings;
    }

    /** Those of a net or an NI. */
    static Tunables of(NetId net, Section owner, Warnings warnings) {
        // Without its quotes, Lustre's "[0,1]" is a list to YAML.
        List<Integer> partitions = owner.find("CPT").stream()
                .flatMap(entry -> entry.items().stream())
                .flatMap(item -> item.parse(NumberList::parse).stream())
                .distinct()
                .sorted()
                .toList();
        return settingsOf(net, owner, warnings).on(partitions);
    }

    private static Tunables settingsOf(NetId net, Section owner, Warnings warnings) {
        List<Entry> entries = new ArrayList<>(owner.children("tunables"));
        entries.addAll(owner.children("lnd tunables"));
        if (entries.isEmpty()) {
            return NONE;
        }
        if (entries.size() > MAX_KEYS) {
            throw entries.get(MAX_KEYS).refuse("more than the limit of " + MAX_KEYS + " tunables");
        }
        List<Setting> settings = new ArrayList<>();
        for (Entry entry : new Section(entries.getFirst(), entries).entries()) {
            Setting setting =
                    new Setting(Section.normalize(entry.key()), entry.setting().value(), entry.origin());
            if (LndKeys.isUnknown(net.type(), setting)) {
                warnings.add(entry.origin(), entry.key(), "the LND of this release does not know it, and refuses it");
            }
            settings.add(setting);
        }
        return of(net.type(), settings, warnings);
    }

    /** Checks the values, and leaves out what only the kernel has. */
    static Tunables of(@Nullable NetType type, List<Setting> settings, Warnings warnings) {
        Map<String, Setting> kept = new LinkedHashMap<>();
        for (Setting setting : settings) {
            if (setting.key().equals(SKIP_ROUTE_SETUP.key())) {
                SKIP_ROUTE_SETUP.read(setting);
                kept.put(setting.key(), setting);
            } else if (LndKeys.isKernelOnly(type, setting.key())) {
                warnings.kernelOnly(setting);
            } else if (!setting.value().equals(NOT_GIVEN) || setting.key().equals("tos")) {
                LndKeys.checkValue(type, setting);
                kept.put(setting.key(), setting);
            }
        }
        Tunables tunables = new Tunables(kept, List.of());
        tunables.common(NiTunables.DEFAULT);
        return tunables;
    }

    static Tunables of(NiConfig ni) {
        return of(new NiDefaults(ni.tunables(), ni.lndTunables()), ni.origin()).on(ni.partitions());
    }

    static Tunables of(NiDefaults ni, Origin origin) {
        Map<String, Setting> settings = new LinkedHashMap<>();
        ni.tunables().byKey().forEach((key, value) -> settings.put(key, new Setting(key, value.toString(), origin)));
        ni.lndTunables().forEach(setting -> settings.put(setting.key(), setting));
        return new Tunables(settings, List.of());
    }

    Tunables overriddenBy(Tunables others) {
        Map<String, Setting> merged = new LinkedHashMap<>(settings);
        merged.putAll(others.settings);
        return new Tunables(merged, partitions).on(others.partitions);
    }

    /** An empty list changes nothing. */
    Tunables on(List<Integer> replacement) {
        return replacement.isEmpty() ? this : new Tunables(settings, replacement);
    }

    List<Integer> partitions() {
        return partitions;
    }

    NiTunables common(NiTunables fallback) {
        return new NiTunables(
                integer("peer_timeout", fallback.peerTimeoutSeconds(), 0, NiTunables.MAX_PEER_TIMEOUT_SECONDS),
                integer("peer_credits", fallback.peerCredits(), 1, NiTunables.MAX_CREDITS),
                integer("peer_buffer_credits", fallback.peerBufferCredits(), 0, NiTunables.MAX_CREDITS),
                integer("credits", fallback.credits(), 1, NiTunables.MAX_CREDITS));
    }

    NiDefaults asDefaults() {
        return new NiDefaults(common(NiTunables.DEFAULT), ofLnd());
    }

    List<Setting> ofLnd() {
        return settings.values().stream()
                .filter(setting -> !COMMON.contains(setting.key()))
                .toList();
    }

    private int integer(String key, int fallback, int min, int max) {
        Setting setting = settings.get(key);
        return setting == null ? fallback : setting.asInteger(min, max);
    }
}
