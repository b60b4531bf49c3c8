package io.lnet.config;

import io.lnet.api.NetType;
import io.lnet.api.config.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tunables of the two shipped LNDs, so that a file can be checked with no LND running. */
final class LndKeys {
    private static final int DAY_SECONDS = 86_400;
    private static final int ANY = Integer.MAX_VALUE;
    private static final Consumer<Setting> FLAG = Setting::asFlag;

    private static final LndKeys TCP = new LndKeys(
            Map.ofEntries(
                    number("conns_per_peer", 0, 127),
                    number("timeout", 0, DAY_SECONDS),
                    number("tos", -1, 255),
                    number("keepalive", 0, DAY_SECONDS),
                    number("keepalive_idle", 0, 32_767),
                    number("keepalive_intvl", 0, 32_767),
                    number("keepalive_count", 0, 127),
                    number("min_bulk", 0, ANY),
                    number("zc_min_payload", 0, ANY),
                    number("min_reconnectms", 1, 3_600_000),
                    number("max_reconnectms", 1, 3_600_000),
                    Map.entry("enable_csum", FLAG),
                    Map.entry("large_nids", FLAG),
                    Map.entry("splice", FLAG)),
            """
            backoff_init backoff_max eager_ack enable_irq_affinity inject_csum_error nagle nconnds nconnds_max
            nonblk_zcack nscheds protocol round_robin rx_buffer_size tx_buffer_size typed_conns
            zc_recv zc_recv_min_nfrags""");
    private static final LndKeys O2IB = new LndKeys(
            Map.ofEntries(
                    number("peercredits_hiw", 0, ANY),
                    number("concurrent_sends", 0, ANY),
                    number("conns_per_peer", 0, 127),
                    number("timeout", 0, DAY_SECONDS),
                    number("tos", -1, 255),
                    number("service", 1, 65_535),
                    number("keepalive", 0, DAY_SECONDS),
                    number("retry_count", 0, 7),
                    number("rnr_retry_count", 0, 7),
                    Map.entry("cksum", FLAG),
                    Map.entry("scrub_buffers", FLAG),
                    Map.entry("use_privileged_port", FLAG),
                    Map.entry("require_privileged_port", FLAG),
                    word("connect_failure_blame", "refined|local", "refined or local"),
                    word("provider", "[\\w.-]+", "a provider's name, such as rdma-core or iwarp")),
            """
            dev_failover fmr_cache fmr_flush_trigger fmr_pool_size ib_mtu ipif_name map_on_demand nscheds ntx
            use_fastreg_gaps wrq_sge""");

    private final Map<String, Consumer<Setting>> checks;
    private final List<String> kernelOnly;
    private final Keys keys;

    private LndKeys(Map<String, Consumer<Setting>> checks, String kernelOnly) {
        this.checks = checks;
        this.kernelOnly = Values.words(kernelOnly);
        this.keys = Keys.of(checks.keySet().stream().sorted().toArray(String[]::new))
                .accepting(this.kernelOnly.toArray(String[]::new));
    }

    /** Refuses a misspelt key. Any other that this release lacks may belong to a later LND. */
    static boolean isUnknown(@Nullable NetType type, Setting setting) {
        LndKeys lnd = of(type);
        if (Tunables.COMMON.contains(setting.key())
                || setting.key().equals(Tunables.SKIP_ROUTE_SETUP.key())
                || (lnd != null && lnd.keys.contains(setting.key()))) {
            return false;
        }
        Tunables.COMMON.refuseMisspelt(setting);
        if (lnd != null) {
            lnd.keys.refuseMisspelt(setting);
        }
        return lnd != null;
    }

    static boolean isKernelOnly(@Nullable NetType type, String key) {
        LndKeys lnd = of(type);
        return lnd != null && lnd.kernelOnly.contains(key);
    }

    static void checkValue(@Nullable NetType type, Setting setting) {
        LndKeys lnd = of(type);
        if (lnd != null) {
            lnd.checks.getOrDefault(setting.key(), unknown -> {}).accept(setting);
        }
    }

    private static @Nullable LndKeys of(@Nullable NetType type) {
        if (type == NetType.TCP) {
            return TCP;
        }
        return type == NetType.O2IB ? O2IB : null;
    }

    private static Map.Entry<String, Consumer<Setting>> number(String key, int min, int max) {
        return Map.entry(key, setting -> setting.asInteger(min, max));
    }

    private static Map.Entry<String, Consumer<Setting>> word(String key, String pattern, String expected) {
        return Map.entry(key, setting -> {
            if (!setting.value().toLowerCase(Locale.ROOT).matches(pattern)) {
                throw setting.refuse("'" + setting.value() + "' is not " + expected);
            }
        });
    }
}
