package io.lnet.config;

import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An NI's {@code tunables} and {@code lnd tunables} together, since Lustre has written LND keys under both. */
final class Tunables {
    static final Tunables NONE = new Tunables(Map.of());

    private static final int MAX_KEYS = 128;
    private static final int MAX_CREDITS = 1 << 20;
    private static final int MAX_SECONDS = 86_400;
    private static final String NOT_GIVEN = "-1";
    private static final Keys COMMON = Keys.of("peer_timeout", "peer_credits", "peer_buffer_credits", "credits");

    private final Map<String, Setting> settings;

    private Tunables(Map<String, Setting> settings) {
        this.settings = settings;
    }

    /** These, with the tunables of a net or an NI on top. */
    Tunables overriddenBy(Section owner) {
        List<Entry> entries = new ArrayList<>(owner.children("tunables"));
        entries.addAll(owner.children("lnd tunables"));
        if (entries.isEmpty()) {
            return this;
        }
        if (entries.size() > MAX_KEYS) {
            throw entries.get(MAX_KEYS).refuse("more than the limit of " + MAX_KEYS + " tunables");
        }
        Map<String, Setting> merged = new LinkedHashMap<>(settings);
        for (Entry entry : new Section(entries.getFirst(), entries).entries()) {
            if (COMMON.nearest(entry.key()).isPresent()) {
                COMMON.check(entry);
            }
            String key = Section.normalize(entry.key());
            merged.put(key, new Setting(key, entry.setting().value(), entry.origin()));
        }
        return new Tunables(merged);
    }

    NiTunables common(NiTunables fallback) {
        return new NiTunables(
                integer("peer_timeout", fallback.peerTimeoutSeconds(), 0, MAX_SECONDS),
                integer("peer_credits", fallback.peerCredits(), 1, MAX_CREDITS),
                integer("peer_buffer_credits", fallback.peerBufferCredits(), 0, MAX_CREDITS),
                integer("credits", fallback.credits(), 1, MAX_CREDITS));
    }

    List<Setting> ofLnd() {
        return settings.values().stream()
                .filter(setting -> !COMMON.contains(setting.key()))
                .toList();
    }

    private int integer(String key, int fallback, int min, int max) {
        Setting setting = settings.get(key);
        return setting == null || setting.value().equals(NOT_GIVEN) ? fallback : setting.asInteger(min, max);
    }
}
