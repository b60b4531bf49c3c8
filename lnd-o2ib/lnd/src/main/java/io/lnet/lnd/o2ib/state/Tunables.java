package io.lnet.lnd.o2ib.state;

import io.lnet.api.NetType;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.api.lnd.tunables.TunableValues;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * An NI's settings, after Lustre's clamping.
 *
 * @param peerCredits the queue depth that this NI proposes, and the most that it grants
 * @param timeoutSeconds 0 to follow the global settings
 * @param tos negative to leave the provider's own
 * @param keepaliveNs 0 for none
 */
public record Tunables(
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
        TunableValues values) {

    public static final String PROVIDER = "provider";
    public static final String SERVICE = "service";

    private static final int MIN_PEER_CREDITS = 8;
    private static final int MAX_PEER_CREDITS = 255;
    private static final long MIN_CONNECT_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(5);
    private static final long CONNECTION_WAIT_MARGIN_NS = TimeUnit.SECONDS.toNanos(10);
    private static final TunableTable TABLE = TunableTable.of(Tunables.class, NetType.O2IB);

    public static Tunables read(NiConfig config, LndHost host) {
        TunableValues values = TABLE.valuesOf(config);
        int depth = Math.min(
                Math.clamp(config.tunables().peerCredits(), MIN_PEER_CREDITS, MAX_PEER_CREDITS),
                Math.max(MIN_PEER_CREDITS, config.tunables().credits()));
        return new Tunables(
                depth,
                values.adjust("peercredits_hiw", given -> Math.clamp(given, depth / 2, depth - 1)),
                values.adjust(
                        "concurrent_sends", given -> given == 0 ? depth : Math.clamp(given, depth / 2, depth * 2)),
                values.adjust("conns_per_peer", given -> Math.max(1, given)),
                values.integer("timeout"),
                values.integer("tos"),
                values.integer(SERVICE),
                TimeUnit.SECONDS.toNanos(values.integer("keepalive")),
                values.integer("retry_count"),
                values.integer("rnr_retry_count"),
                values.flag("cksum"),
                values.flag("scrub_buffers"),
                values.flag("use_privileged_port"),
                values.flag("require_privileged_port"),
                host,
                ConnectBlame.valueOf(values.text("connect_failure_blame").toUpperCase(Locale.ROOT)),
                values.text(PROVIDER),
                values);
    }

    /** Like {@link #read}, for a running NI. */
    public Tunables changedTo(NiConfig config) {
        Tunables changed = read(config, host);
        if (!changed.provider.equals(provider) || changed.port != port) {
            String key = changed.port == port ? PROVIDER : SERVICE;
            throw changed.values.refuse(key, "it cannot change while the NI runs; delete the NI and add it again");
        }
        return changed;
    }

    public long timeoutNs() {
        return TimeUnit.SECONDS.toNanos(
                timeoutSeconds != 0 ? timeoutSeconds : host.global().lndTimeoutSeconds());
    }

    public boolean trustHighPorts() {
        return host.global().isOn(GlobalKey.TRUST_HIGH_PORTS);
    }

    public Map<String, String> inForce() {
        Map<String, String> shown = values.inForce();
        shown.put("timeout", Long.toString(TimeUnit.NANOSECONDS.toSeconds(timeoutNs())));
        return shown;
    }

    /** How many credits a connection of that depth may owe before it returns them in a NOOP. */
    public int highWaterAt(int queueDepth) {
        return Math.max(1, queueDepth * highWater / peerCredits);
    }

    /** How many SENDs may be incomplete on a connection of that depth. */
    public int concurrentSendsAt(int queueDepth) {
        return Math.min(concurrentSends, 2 * queueDepth);
    }

    /** How long a handshake may await its next step. */
    public long connectTimeoutNs() {
        return Math.max(MIN_CONNECT_TIMEOUT_NS, timeoutNs() / 4);
    }

    /** How long a message may wait for a connection. */
    public long connectionWaitNs() {
        return connectTimeoutNs() + CONNECTION_WAIT_MARGIN_NS;
    }
}
