package io.lnet.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the files of one configuration share while they are read. */
final class Reading {
    private final Warnings warnings = new Warnings();
    private final NidBudget budget = new NidBudget();
    private final Supplier<List<HostAddress>> lookup;
    private final Path sys;
    private @Nullable List<HostAddress> host;

    /** The directory is laid out like {@code /sys}. */
    Reading(Supplier<List<HostAddress>> lookup, Path sys) {
        this.sys = sys;
        this.lookup = lookup;
    }

    Warnings warnings() {
        return warnings;
    }

    NidBudget budget() {
        return budget;
    }

    /** Its driver counts too, since the device appears some time after that has loaded. */
    boolean hasOmniPath() {
        String[] devices = sys.resolve("class/infiniband").toFile().list();
        return Files.exists(sys.resolve("module/hfi1"))
                || (devices != null && Stream.of(devices).anyMatch(name -> name.matches("(hfi|qib).*")));
    }

    List<HostAddress> host() {
        if (host == null) {
            host = lookup.get();
        }
        return host;
    }
}
