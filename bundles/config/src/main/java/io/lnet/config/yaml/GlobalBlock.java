package io.lnet.config.yaml;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.config.text.Keys;
import io.lnet.config.text.Warnings;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code global} block. */
final class GlobalBlock {
    private static final Keys KEYS = Keys.of(
                    Stream.concat(Stream.of(GlobalKey.values()).map(GlobalKey::key), Stream.of(SelectionKeys.POLICY))
                            .toArray(String[]::new))
            .accepting("max_intf", "lnd_timeout", "recovery_interval", "router_sensitivity", "seq_no");

    private GlobalBlock() {}

    static GlobalSettings read(Section top, Warnings warnings) {
        return top.find("global")
                .map(block -> settings(Section.of(block, KEYS), warnings))
                .orElse(GlobalSettings.DEFAULT);
    }

    private static GlobalSettings settings(Section global, Warnings warnings) {
        Map<GlobalKey, Integer> given = new EnumMap<>(GlobalKey.class);
        for (GlobalKey key : GlobalKey.values()) {
            Optional<Entry> entry =
                    key == GlobalKey.MAX_INTERFACES ? global.find(key.key(), "max_intf") : global.find(key.key());
            entry.ifPresent(found -> given.put(key, key.read(found.setting())));
        }
        GlobalSettings settings = new GlobalSettings(given);
        Stream.of("recovery_interval", "router_sensitivity")
                .flatMap(key -> global.find(key).stream())
                .forEach(entry -> entry.ignore(warnings, "it has no effect here, nor in Lustre 2.17"));
        // Exports hold the derived value. Any other is an attempt to set it.
        global.find("lnd_timeout")
                .filter(entry -> entry.setting().asInteger(0, Integer.MAX_VALUE) != settings.lndTimeoutSeconds())
                .ifPresent(entry -> entry.ignore(
                        warnings, "transaction_timeout and retry_count make it " + settings.lndTimeoutSeconds()));
        return settings;
    }
}
