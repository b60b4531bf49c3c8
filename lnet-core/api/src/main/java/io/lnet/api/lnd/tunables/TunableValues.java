package io.lnet.api.lnd.tunables;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The checked tunables of one NI, with the defaults filled in. To ask for a key that is not declared is a bug. */
public final class TunableValues {
    private static final Logger LOG = LoggerFactory.getLogger(TunableValues.class);

    private final NiConfig ni;
    private final Map<String, String> inForce = new LinkedHashMap<>();
    private final Map<String, Setting> given = new HashMap<>();
    private final List<Setting> kernelOnly = new ArrayList<>();

    TunableValues(TunableTable table, NiConfig ni) {
        this.ni = ni;
        table.tunables().forEach(tunable -> inForce.put(tunable.key(), tunable.defaultValue()));
        for (Setting setting : ni.lndTunables()) {
            if (table.kernelOnly().contains(setting.key())) {
                kernelOnly.add(setting);
                continue;
            }
            Tunable tunable = table.find(table.aliases().getOrDefault(setting.key(), setting.key()))
                    .orElseThrow(() -> setting.refuse(
                            "unknown LND tunable; the known ones are " + String.join(", ", inForce.keySet())));
            inForce.put(tunable.key(), tunable.read(setting));
            given.put(tunable.key(), setting);
        }
    }

    public String text(String key) {
        return Objects.requireNonNull(inForce.get(key), key);
    }

    public int integer(String key) {
        return Integer.parseInt(text(key));
    }

    public boolean flag(String key) {
        return integer(key) != 0;
    }

    /** Puts a value that is derived from the given one in force, and returns it. */
    public int adjust(String key, IntUnaryOperator derive) {
        int value = derive.applyAsInt(integer(key));
        inForce.put(key, Integer.toString(value));
        return value;
    }

    public boolean isGiven(String key) {
        return given.containsKey(key);
    }

    /** An exception for the caller to throw, which blames the key where it was written, or else the NI. */
    public ConfigException refuse(String key, String cause) {
        Setting setting = given.get(key);
        return new ConfigException(setting == null ? ni.origin() : setting.origin(), key, cause);
    }

    /** A copy, in the order of the declaration. */
    public Map<String, String> inForce() {
        return new LinkedHashMap<>(inForce);
    }

    /** Logs one line if any setting that only the kernel has was given. */
    public void warnOfKernelOnly() {
        if (!kernelOnly.isEmpty()) {
            LOG.warn(
                    "{}: {} ignores these LND tunables, which only the kernel has: {}",
                    kernelOnly.getFirst().origin(),
                    ni.label(),
                    kernelOnly.stream().map(Setting::key).collect(Collectors.joining(", ")));
        }
    }
}
