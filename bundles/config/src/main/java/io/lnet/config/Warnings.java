package io.lnet.config;

import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One warning for each key, at the first place where it stands. */
final class Warnings {
    private final Map<String, String> byKey = new LinkedHashMap<>();

    void add(Origin origin, String key, String cause) {
        byKey.putIfAbsent(Section.normalize(key), origin + ": " + key + ": " + cause);
    }

    void ignored(Entry entry, String why) {
        add(entry.origin(), entry.key(), "ignored: " + why);
    }

    void kernelOnly(Setting setting) {
        add(setting.origin(), setting.key(), "ignored: only the kernel has it");
    }

    List<String> lines() {
        return List.copyOf(byKey.values());
    }
}
