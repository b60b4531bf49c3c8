package io.lnet.api.policy;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.api.config.TunableReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A policy's settings from Configuration Admin, which selectors may read on every call.
 *
 * @param <T> an immutable holder of the values
 */
public final class PolicySettings<T> {
    private static final Logger LOG = LoggerFactory.getLogger(PolicySettings.class);

    private final Origin origin;
    private final Function<TunableReader, T> parser;
    private volatile T current;

    /** Starts with the defaults: what the parser makes of no settings. */
    public PolicySettings(String pid, Function<TunableReader, T> parser) {
        this.origin = new Origin(pid, 0);
        this.parser = parser;
        this.current = parser.apply(new TunableReader(List.of()));
    }

    public T get() {
        return current;
    }

    /** Takes a component's properties. A bad value or an unknown key is logged, and nothing changes. */
    public void update(Map<String, ?> properties) {
        // The container adds properties of its own, whose keys have dots.
        List<Setting> given = properties.entrySet().stream()
                .filter(property -> !property.getKey().contains("."))
                .map(property -> new Setting(property.getKey(), String.valueOf(property.getValue()), origin))
                .toList();
        try {
            TunableReader reader = new TunableReader(given);
            T parsed = parser.apply(reader);
            reader.finish(Set.of());
            if (!parsed.equals(current)) {
                LOG.info("{} now has {}", origin, reader.inForce());
            }
            current = parsed;
        } catch (ConfigException e) {
            LOG.error(
                    "{}. The earlier settings stay.",
                    String.valueOf(e.getMessage()).replaceAll("\\p{Cc}", "?"));
        }
    }
}
