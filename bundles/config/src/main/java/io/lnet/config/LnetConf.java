package io.lnet.config;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.ConfigSource;
import io.lnet.api.config.ParsedConfig;
import io.lnet.api.config.RouterConfig;
import java.util.List;

/**
 * What a configuration file says.
 *
 * @param warnings each as {@code file:line: key: cause}
 */
public record LnetConf(RouterConfig config, List<String> warnings) {
    public LnetConf {
        warnings = List.copyOf(warnings);
    }

    /** Reads a file, or throws a {@link ConfigException}. */
    public static LnetConf read(String file) {
        return of(new LustreFormat().load(List.of(file)));
    }

    /** Reads text that came from {@code file}, or throws a {@link ConfigException}. */
    public static LnetConf parse(String file, String text) {
        return of(new LustreFormat().parse(List.of(new ConfigSource(file, text))));
    }

    private static LnetConf of(ParsedConfig parsed) {
        return new LnetConf(parsed.config(), parsed.warnings());
    }
}
