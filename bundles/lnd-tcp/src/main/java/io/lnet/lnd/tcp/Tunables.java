package io.lnet.lnd.tcp;

import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
import io.lnet.api.config.TunableReader;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An NI's LND tunables.
 *
 * @param timeoutNs 0 if it follows the global settings
 * @param tos the IP type of service, or -1 to leave it alone
 * @param keepaliveNs 0 if no keepalive frames are sent
 * @param largeNids whether IPv4 peers are asked to speak version 4
 * @param shown the values in force, under the names that the administrator writes
 */
record Tunables(
        int connsPerPeer,
        long timeoutNs,
        int tos,
        long keepaliveNs,
        int probeIdleSeconds,
        int probeIntervalSeconds,
        int probeCount,
        int minBulkBytes,
        int zeroCopyMinPayload,
        boolean checksums,
        boolean splice,
        boolean largeNids,
        long minReconnectNs,
        long maxReconnectNs,
        Map<String, String> shown) {
    /** The most connections of one type to one peer, whichever end dials. */
    static final int MAX_CONNS_PER_PEER = 127;

    private static final Logger LOG = LoggerFactory.getLogger(Tunables.class);
    private static final int DAY_SECONDS = 86_400;
    private static final int MAX_PROBE_SECONDS = 32_767;
    private static final int MAX_RECONNECT_MS = 3_600_000;
    private static final Set<String> KERNEL_ONLY = Set.of(
            "backoff_init",
            "backoff_max",
            "inject_csum_error",
            "protocol",
            "typed_conns",
            "nonblk_zcack",
            "nagle",
            "nscheds",
            "nconnds",
            "nconnds_max",
            "eager_ack",
            "round_robin",
            "tx_buffer_size",
            "rx_buffer_size",
            "enable_irq_affinity",
            "zc_recv",
            "zc_recv_min_nfrags");

    static Tunables read(NiConfig config, HostInterface device) {
        TunableReader reader = new TunableReader(config.lndTunables());
        int conns = reader.integer("conns_per_peer", 0, 0, MAX_CONNS_PER_PEER);
        if (conns == 0) {
            conns = reader.use("conns_per_peer", connsForSpeed(device.speedMbps()));
        }
        int timeout = reader.integer("timeout", 50, 0, DAY_SECONDS);
        Tunables tunables = new Tunables(
                conns,
                TimeUnit.SECONDS.toNanos(timeout),
                reader.integer("tos", -1, -1, 255),
                TimeUnit.SECONDS.toNanos(reader.integer("keepalive", 30, 0, DAY_SECONDS)),
                reader.integer("keepalive_idle", 30, 0, MAX_PROBE_SECONDS),
                reader.integer("keepalive_intvl", 5, 0, MAX_PROBE_SECONDS),
                reader.integer("keepalive_count", 5, 0, 127),
                reader.integer("min_bulk", 1024, 0, Integer.MAX_VALUE),
                reader.integer("zc_min_payload", Header.MTU + 1, 0, Integer.MAX_VALUE),
                reader.flag("enable_csum", false),
                reader.flag("splice", true),
                reader.flag("large_nids", false),
                TimeUnit.MILLISECONDS.toNanos(reader.integer("min_reconnectms", 1000, 1, MAX_RECONNECT_MS)),
                TimeUnit.MILLISECONDS.toNanos(reader.integer("max_reconnectms", 60_000, 1, MAX_RECONNECT_MS)),
                reader.inForce());
        if (tunables.minReconnectNs > tunables.maxReconnectNs) {
            Setting max = reader.given("max_reconnectms");
            throw Objects.requireNonNull(max != null ? max : reader.given("min_reconnectms"))
                    .refuse("min_reconnectms must not be above max_reconnectms");
        }
        List<Setting> ignored = reader.finish(KERNEL_ONLY);
        if (!ignored.isEmpty()) {
            LOG.warn(
                    "{}: {} ignores these tunables of the kernel's socklnd: {}",
                    ignored.getFirst().origin(),
                    config.label(),
                    ignored.stream().map(Setting::key).collect(Collectors.joining(", ")));
        }
        return tunables;
    }

    /** Lustre's rule: 1 at 1 Gb/s or an unknown speed, 2 at 10, 3 at 25 and 4 at 100. */
    static int connsForSpeed(int speedMbps) {
        int gigabits = Math.max(1, speedMbps / 1000);
        int log2 = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(gigabits);
        return log2 / 2 + 1;
    }

    Map<String, String> shown(GlobalSettings global) {
        Map<String, String> inForce = new LinkedHashMap<>(shown);
        if (timeoutNs == 0) {
            inForce.put("timeout", Integer.toString(global.lndTimeoutSeconds()));
        }
        return inForce;
    }

    void applyTo(StreamSocket socket) {
        if (probeIdleSeconds > 0 && probeIntervalSeconds > 0 && probeCount > 0) {
            socket.keepAlive(probeIdleSeconds, probeIntervalSeconds, probeCount);
        }
        if (tos >= 0) {
            socket.typeOfService(tos);
        }
    }
}
