package io.lnet.config;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the files of one configuration share while they are read. */
final class Reading {
    private final Warnings warnings = new Warnings();
    private final NidBudget budget = new NidBudget();
    private final Supplier<List<HostAddress>> lookup;
    private @Nullable List<HostAddress> host;

    Reading(Supplier<List<HostAddress>> lookup) {
        this.lookup = lookup;
    }

    Warnings warnings() {
        return warnings;
    }

    NidBudget budget() {
        return budget;
    }

    List<HostAddress> host() {
        if (host == null) {
            host = lookup.get();
        }
        return host;
    }
}
