package io.lnet.lnetctl.command;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where commands find the router. They ask only when they need to, so help works without one. */
public interface Services {
    /** The service of that type, or null if there is none now. */
    <T> @Nullable T find(Class<T> type);

    /** Offers these objects under every type that they have. A null offers nothing. */
    static Services of(@Nullable Object... offered) {
        return new Services() {
            @Override
            public <T> @Nullable T find(Class<T> type) {
                return Stream.of(offered)
                        .filter(type::isInstance)
                        .map(type::cast)
                        .findFirst()
                        .orElse(null);
            }
        };
    }
}
