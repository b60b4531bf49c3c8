package io.lnet.config.model;

import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Warnings;
import io.lnet.internal.config.KernelPoolTunables;
import io.lnet.internal.config.NiDefaults;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An NI's {@code tunables} and {@code lnd tunables} together, since Lustre has written LND keys under both, and its {@code CPT}. */
public final class Tunables {
    public static final Tunables NONE = new Tunables(Map.of(), List.of());

    private static final String NOT_GIVEN = "-1";

    private final Map<String, Setting> settings;

    private final List<Integer> partitions;

    private Tunables(Map<String, Setting> settings, List<Integer> partitions) {
        this.partitions = partitions;
        this.settings = settings;
    }

    /** Checks the values, and leaves out what only the kernel has. */
    public static Tunables of(LndKeys lnd, List<Setting> settings, Warnings warnings) {
        Map<String, Setting> kept = new LinkedHashMap<>();
        for (Setting setting : settings) {
            if (setting.key().equals(LndKeys.SKIP_ROUTE_SETUP.key())) {
                LndKeys.SKIP_ROUTE_SETUP.read(setting);
                kept.put(setting.key(), setting);
            } else if (lnd.isKernelOnly(setting.key())) {
                if (!KernelPoolTunables.isAsShown(setting)) {
                    warnings.kernelOnly(setting);
                }
            } else if (!setting.value().equals(NOT_GIVEN) || lnd.takesMinusOne(setting.key())) {
                lnd.checkValue(setting);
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

    public Tunables overriddenBy(Tunables others) {
        Map<String, Setting> merged = new LinkedHashMap<>(settings);
        merged.putAll(others.settings);
        return new Tunables(merged, partitions).on(others.partitions);
    }

    /** An empty list changes nothing. */
    public Tunables on(List<Integer> replacement) {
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
                .filter(setting -> !LndKeys.COMMON.contains(setting.key()))
                .toList();
    }

    private int integer(String key, int fallback, int min, int max) {
        Setting setting = settings.get(key);
        return setting == null ? fallback : setting.asInteger(min, max);
    }
}
