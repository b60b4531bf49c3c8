package io.lnet.config.yaml;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.config.text.Keys;
import io.lnet.config.text.Warnings;
import java.util.EnumMap;
import java.util.Map;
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
            global.find(key.key()).ifPresent(found -> given.put(key, key.read(found.setting())));
        }
        // 'global show' has this key under both of its names.
        global.find("max_intf").ifPresent(found -> {
            int value = GlobalKey.MAX_INTERFACES.read(found.setting());
            if (given.computeIfAbsent(GlobalKey.MAX_INTERFACES, absent -> value) != value) {
                throw found.refuse("it means the same as 'max_interfaces', which has another value");
            }
        });
        GlobalSettings settings = new GlobalSettings(given);
        // Exports hold these three. Any other value is an attempt to set one.
        Stream.of(Map.entry("recovery_interval", "1"), Map.entry("router_sensitivity", "100"))
                .flatMap(
                        fixed -> global
                                .find(fixed.getKey())
                                .filter(entry -> !entry.setting().value().equals(fixed.getValue()))
                                .stream())
                .forEach(entry -> entry.ignore(warnings, "it has no effect here, nor in Lustre 2.17"));
        global.find("lnd_timeout")
                .filter(entry -> entry.setting().asInteger(0, Integer.MAX_VALUE) != settings.lndTimeoutSeconds())
                .ifPresent(entry -> entry.ignore(
                        warnings, "transaction_timeout and retry_count make it " + settings.lndTimeoutSeconds()));
        return settings;
    }
}
