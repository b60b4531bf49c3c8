package io.lnet.router.table;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.internal.admin.Health;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.TrafficRules;
import java.util.concurrent.TimeUnit;

/** The settings that the data path reads, unpacked so that it looks nothing up. */
public record Settings(
        GlobalSettings global,
        boolean routing,
        boolean discovery,
        boolean dropAsymmetric,
        int healthStep,
        int retryCount,
        int numaRange,
        long transactionTimeoutNs,
        TrafficRules rules,
        boolean hasRules) {
    /** A node that drains forwards although its configuration says not to. */
    static Settings of(RouterConfig config, boolean forwards) {
        GlobalSettings global = config.global();
        return new Settings(
                global,
                forwards,
                global.isOn(GlobalKey.DISCOVERY),
                global.isOn(GlobalKey.DROP_ASYM_ROUTE),
                global.get(GlobalKey.HEALTH_SENSITIVITY),
                global.get(GlobalKey.RETRY_COUNT),
                global.get(GlobalKey.NUMA_RANGE),
                TimeUnit.SECONDS.toNanos(global.get(GlobalKey.TRANSACTION_TIMEOUT)),
                config.rules(),
                !config.rules().equals(TrafficRules.NONE));
    }

    /** What a success adds to health. With health turned off, what was lost before is given back at once. */
    public int healthGain() {
        return healthStep == 0 ? Health.FULL : healthStep;
    }

    public long nanos(GlobalKey key) {
        return TimeUnit.SECONDS.toNanos(global.get(key));
    }
}
