package io.lnet.config.text;

import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One warning for each key, at the first place where it stands. */
public final class Warnings {
    private final Map<String, String> byKey = new LinkedHashMap<>();

    public void add(Origin origin, String key, String cause) {
        byKey.putIfAbsent(Keys.normalize(key), origin + ": " + key + ": " + cause);
    }

    public void kernelOnly(Setting setting) {
        add(setting.origin(), setting.key(), "ignored: only the kernel has it");
    }

    public List<String> lines() {
        return List.copyOf(byKey.values());
    }
}
