package io.lnet.api.config;

import java.util.EnumMap;
import java.util.Map;

/** The {@code global} block. A key that is absent has its default. */
public record GlobalSettings(Map<GlobalKey, Integer> given) {
    public static final GlobalSettings DEFAULT = new GlobalSettings(Map.of());

    public GlobalSettings {
        given = Map.copyOf(given);
        given.forEach((key, value) -> key.read(new Setting(key.key(), value.toString(), Origin.PROGRAM)));
    }

    public int get(GlobalKey key) {
        // Not getOrDefault, which would box on the data path.
        Integer value = given.get(key);
        return value == null ? key.fallback() : value;
    }

    public boolean isOn(GlobalKey key) {
        return get(key) != 0;
    }

    public GlobalSettings with(GlobalKey key, int value) {
        Map<GlobalKey, Integer> changed = new EnumMap<>(GlobalKey.class);
        changed.putAll(given);
        changed.put(key, value);
        return new GlobalSettings(changed);
    }

    /** The timeout of an LND whose own is set to 0: one attempt's share of a transaction. */
    public int lndTimeoutSeconds() {
        return Math.max(1, (get(GlobalKey.TRANSACTION_TIMEOUT) - 1) / (get(GlobalKey.RETRY_COUNT) + 1));
    }
}
