package io.lnet.config;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.ConfigSource;
import io.lnet.api.config.ParsedConfig;
import java.util.List;

/** Shorthands of {@link LustreFormat} for a single file. */
public final class LnetConf {
    private LnetConf() {}

    /** Reads a file, or throws a {@link ConfigException}. */
    public static ParsedConfig read(String file) {
        return new LustreFormat().load(List.of(file));
    }

    /** Reads text that came from {@code file}, or throws a {@link ConfigException}. */
    public static ParsedConfig parse(String file, String text) {
        return new LustreFormat().parse(List.of(new ConfigSource(file, text)));
    }
}
