package io.lnet.internal.config;

import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A fragment that was read but not yet applied.
 *
 * @param edit does no I/O, so it may be given to {@code Management.update}. It throws a {@link ConfigException} if the
 *     fragment does not fit the configuration
 * @param warningsSoFar each as {@code file:line: key: cause}. The edit may add some
 */
public record ConfigChange(UnaryOperator<RouterConfig> edit, Supplier<List<String>> warningsSoFar) {
    public List<String> warnings() {
        return warningsSoFar.get();
    }
}
