package io.lnet.rdmacore;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When keys are memory windows, as {@code -Dlnet.rdma.windows} says. */
enum WindowUse {
    NEVER,
    IF_PROBED,
    /** Wherever the adapter lists them, for one that cannot connect to itself. */
    FORCED;

    static WindowUse of(@Nullable String property) {
        return switch (Objects.requireNonNullElse(property, "")) {
            case "false" -> NEVER;
            case "force" -> FORCED;
            default -> IF_PROBED;
        };
    }
}
