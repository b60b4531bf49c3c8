package io.lnet.internal.config;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A fragment that was read but not yet applied.
 *
 * @param edit does no I/O, so it may be given to {@code Management.update}. It throws a {@link ConfigException} if the
 *     fragment does not fit the configuration
 * @param warnings each as {@code file:line: key: cause}
 */
public record ConfigChange(UnaryOperator<RouterConfig> edit, List<String> warnings) {
    public ConfigChange {
        warnings = List.copyOf(warnings);
    }
}
