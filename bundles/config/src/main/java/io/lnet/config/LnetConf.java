package io.lnet.config;

import io.lnet.api.config.ConfigException;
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
        return of(ConfigText.read(file));
    }

    /** Reads text that came from {@code file}, or throws a {@link ConfigException}. */
    public static LnetConf parse(String file, String text) {
        return of(new ConfigText(file, text));
    }

    private static LnetConf of(ConfigText text) {
        OtherDialects.refuse(text);
        Warnings warnings = new Warnings();
        RouterConfig config = YamlDialect.read(text, warnings);
        return new LnetConf(config, warnings.lines());
    }
}
