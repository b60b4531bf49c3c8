package io.lnet.internal.config;

import java.util.List;

/**
 * What some configuration files say.
 *
 * @param warnings each as {@code file:line: key: cause}
 */
public record ParsedConfig(RouterConfig config, List<String> warnings) {
    public ParsedConfig {
        warnings = List.copyOf(warnings);
    }
}
