package io.lnet.api.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a policy's settings, remembering each value in force and refusing keys that nothing read. */
public final class TunableReader {
    private final Map<String, Setting> given = new LinkedHashMap<>();
    private final Map<String, String> inForce = new LinkedHashMap<>();

    public TunableReader(List<Setting> settings) {
        settings.forEach(setting -> given.put(setting.key(), setting));
    }

    /** The setting as written, for refusing it with its place. */
    public @Nullable Setting given(String key) {
        return given.get(key);
    }

    /** The given value or the fallback. A bad one draws a {@link ConfigException}, as in {@link #flag}. */
    public int integer(String key, int fallback, int min, int max) {
        Setting setting = given.get(key);
        return use(key, setting == null ? fallback : setting.asInteger(min, max));
    }

    public boolean flag(String key, boolean fallback) {
        Setting setting = given.get(key);
        boolean value = setting == null ? fallback : setting.asFlag();
        use(key, value ? 1 : 0);
        return value;
    }

    public String text(String key, String fallback) {
        Setting setting = given.get(key);
        String value = setting == null ? fallback : setting.value().strip();
        inForce.put(key, value);
        return value;
    }

    /** Records the value really used, where it was derived or clamped. */
    public int use(String key, int value) {
        inForce.put(key, Integer.toString(value));
        return value;
    }

    /** Refuses any key that was neither read nor is to be ignored, and returns the given settings that are ignored. */
    public List<Setting> finish(Set<String> ignorable) {
        List<Setting> ignored = new ArrayList<>();
        for (Setting setting : given.values()) {
            if (ignorable.contains(setting.key())) {
                ignored.add(setting);
            } else if (!inForce.containsKey(setting.key())) {
                throw setting.refuse("unknown setting; the known ones are " + String.join(", ", inForce.keySet()));
            }
        }
        return ignored;
    }

    /** Every key that was read, in that order, with its value. */
    public Map<String, String> inForce() {
        return Collections.unmodifiableMap(new LinkedHashMap<>(inForce));
    }
}
