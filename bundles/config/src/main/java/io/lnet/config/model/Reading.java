package io.lnet.config.model;

import io.lnet.api.InputLimit;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Values;
import io.lnet.config.text.Warnings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the files of one configuration share while they are read. */
public final class Reading {
    private final Warnings warnings = new Warnings();

    private final Supplier<List<HostAddress>> lookup;
    private final Path sys;
    private final InstalledLnds lnds;
    private final Map<Optional<NetType>, LndKeys> keys = new HashMap<>();
    private @Nullable List<HostAddress> host;
    private int nidCount;

    /** The directory is laid out like {@code /sys}. */
    public Reading(Supplier<List<HostAddress>> lookup, Path sys, InstalledLnds lnds) {
        this.lnds = lnds;
        this.sys = sys;
        this.lookup = lookup;
    }

    public Warnings warnings() {
        return warnings;
    }

    public InstalledLnds lnds() {
        return lnds;
    }

    public LndKeys lnd(@Nullable NetType type) {
        return keys.computeIfAbsent(Optional.ofNullable(type), absent -> new LndKeys(lnds.tableOf(type)));
    }

    /** Expands a range of NIDs, and bounds the sum of the configuration's. */
    public List<Nid> expand(Setting setting) {
        List<Nid> nids = Values.parse(setting, setting.value(), NidRange::expand);
        nidCount += nids.size();
        int limit = InputLimit.CONFIG_NIDS.value();
        if (nidCount > limit) {
            throw setting.refuse("the file names more than the limit of " + limit + " gateway and peer NIDs"
                    + InputLimit.CONFIG_NIDS.remedy());
        }
        return nids;
    }

    /** Its driver counts too, since the device appears some time after that has loaded. */
    public boolean hasOmniPath() {
        String[] devices = sys.resolve("class/infiniband").toFile().list();
        return Files.exists(sys.resolve("module/hfi1"))
                || (devices != null && Stream.of(devices).anyMatch(name -> name.matches("(hfi|qib).*")));
    }

    public List<HostAddress> host() {
        if (host == null) {
            host = lookup.get();
        }
        return host;
    }
}
