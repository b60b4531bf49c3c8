package io.lnet.internal.config;

import io.lnet.api.config.Setting;
import java.util.List;

/** The kernel's o2ib tunables for its pools, as this router shows them: each transfer is mapped as it starts, from no pool. */
public final class KernelPoolTunables {
    public static final String MAP_ON_DEMAND = "map_on_demand";
    public static final List<String> SIZES = List.of("fmr_pool_size", "fmr_flush_trigger", "fmr_cache", "ntx");

    private KernelPoolTunables() {}

    /** Whether the setting only repeats what an export of this router says. */
    public static boolean isAsShown(Setting setting) {
        return setting.key().equals(MAP_ON_DEMAND)
                ? setting.value().equals("true")
                : SIZES.contains(setting.key()) && setting.value().equals("0");
    }
}
