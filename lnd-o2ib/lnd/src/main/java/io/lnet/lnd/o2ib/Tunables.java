package io.lnet.lnd.o2ib;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
import io.lnet.api.config.TunableReader;
import io.lnet.api.lnd.LndHost;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * An NI's settings, after Lustre's clamping.
 *
 * @param peerCredits the queue depth that this NI proposes, and the most that it grants
 * @param timeoutSeconds 0 to follow the global settings
 * @param tos negative to leave the provider's own
 * @param keepaliveNs 0 for none
 * @param kernelOnly the settings that were given but mean nothing here
 */
record Tunables(
        int peerCredits,
        int highWater,
        int concurrentSends,
        int connectionsPerPeer,
        int timeoutSeconds,
        int tos,
        int port,
        long keepaliveNs,
        int retryCount,
        int rnrRetryCount,
        boolean checksums,
        boolean scrubBuffers,
        boolean usePrivilegedPort,
        boolean requirePrivilegedPort,
        LndHost host,
        ConnectBlame blame,
        String provider,
        Map<String, String> given,
        List<Setting> kernelOnly) {

    static final String PROVIDER = "provider";
    static final String SERVICE = "service";
    static final String DEFAULT_PROVIDER = "rdma-core";

    private static final int MIN_PEER_CREDITS = 8;
    private static final int MAX_PEER_CREDITS = 255;
    private static final int DAY_SECONDS = 86_400;
    private static final long MIN_CONNECT_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(5);
    private static final long CONNECTION_WAIT_MARGIN_NS = TimeUnit.SECONDS.toNanos(10);
    private static final Set<String> KERNEL_ONLY = Set.of(
            "map_on_demand",
            "fmr_pool_size",
            "fmr_flush_trigger",
            "fmr_cache",
            "ntx",
            "nscheds",
            "ib_mtu",
            "wrq_sge",
            "use_fastreg_gaps",
            "dev_failover",
            "ipif_name");

    static Tunables read(NiConfig config, LndHost host) {
        TunableReader reader = new TunableReader(config.lndTunables());
        int peerCredits = Math.min(
                Math.clamp(config.tunables().peerCredits(), MIN_PEER_CREDITS, MAX_PEER_CREDITS),
                Math.max(MIN_PEER_CREDITS, config.tunables().credits()));
        int highWater = reader.integer("peercredits_hiw", 0, 0, Integer.MAX_VALUE);
        highWater = reader.use("peercredits_hiw", Math.clamp(highWater, peerCredits / 2, peerCredits - 1));
        int sends = reader.integer("concurrent_sends", 0, 0, Integer.MAX_VALUE);
        sends = reader.use(
                "concurrent_sends", sends == 0 ? peerCredits : Math.clamp(sends, peerCredits / 2, peerCredits * 2));
        int connections = reader.use("conns_per_peer", Math.max(1, reader.integer("conns_per_peer", 1, 0, 127)));
        int timeout = reader.integer("timeout", 50, 0, DAY_SECONDS);
        int tos = reader.integer("tos", -1, -1, 255);
        int port = reader.integer(SERVICE, 987, 1, 65_535);
        int keepalive = reader.integer("keepalive", 100, 0, DAY_SECONDS);
        int retryCount = reader.integer("retry_count", 5, 0, 7);
        int rnrRetryCount = reader.integer("rnr_retry_count", 6, 0, 7);
        boolean checksums = reader.flag("cksum", false);
        boolean scrubBuffers = reader.flag("scrub_buffers", true);
        boolean usePrivilegedPort = reader.flag("use_privileged_port", true);
        boolean requirePrivilegedPort = reader.flag("require_privileged_port", false);
        ConnectBlame blame = ConnectBlame.read(reader);
        String provider = reader.text(PROVIDER, DEFAULT_PROVIDER).toLowerCase(Locale.ROOT);
        List<Setting> kernelOnly = reader.finish(KERNEL_ONLY);
        return new Tunables(
                peerCredits,
                highWater,
                sends,
                connections,
                timeout,
                tos,
                port,
                TimeUnit.SECONDS.toNanos(keepalive),
                retryCount,
                rnrRetryCount,
                checksums,
                scrubBuffers,
                usePrivilegedPort,
                requirePrivilegedPort,
                host,
                blame,
                provider,
                reader.inForce(),
                kernelOnly);
    }

    /** Like {@link #read}, for a running NI. */
    Tunables changedTo(NiConfig config) {
        Tunables changed = read(config, host);
        if (!changed.provider.equals(provider) || changed.port != port) {
            String key = changed.port == port ? PROVIDER : SERVICE;
            throw O2ibDriver.refuse(config, key, "it cannot change while the NI runs; delete the NI and add it again");
        }
        return changed;
    }

    long timeoutNs() {
        return TimeUnit.SECONDS.toNanos(
                timeoutSeconds != 0 ? timeoutSeconds : host.global().lndTimeoutSeconds());
    }

    boolean trustHighPorts() {
        return host.global().isOn(GlobalKey.TRUST_HIGH_PORTS);
    }

    Map<String, String> inForce() {
        Map<String, String> values = new LinkedHashMap<>(given);
        values.put("timeout", Long.toString(TimeUnit.NANOSECONDS.toSeconds(timeoutNs())));
        return values;
    }

    /** How many credits a connection of that depth may owe before it returns them in a NOOP. */
    int highWaterAt(int queueDepth) {
        return Math.max(1, queueDepth * highWater / peerCredits);
    }

    /** How many SENDs may be incomplete on a connection of that depth. */
    int concurrentSendsAt(int queueDepth) {
        return Math.min(concurrentSends, 2 * queueDepth);
    }

    /** How long a handshake may await its next step. */
    long connectTimeoutNs() {
        return Math.max(MIN_CONNECT_TIMEOUT_NS, timeoutNs() / 4);
    }

    /** How long a message may wait for a connection. */
    long connectionWaitNs() {
        return connectTimeoutNs() + CONNECTION_WAIT_MARGIN_NS;
    }
}
