package io.lnet.lnd.tcp.state;

import io.lnet.api.NetType;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.api.lnd.tunables.TunableValues;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * An NI's LND tunables.
 *
 * @param timeoutNs 0 if it follows the global settings
 * @param tos the IP type of service, or -1 to leave it alone
 * @param keepaliveNs 0 if no keepalive frames are sent
 * @param largeNids whether IPv4 peers are asked to speak version 4
 * @param shown the values in force, under the names that the administrator writes
 */
public record Tunables(
        int connsPerPeer,
        long timeoutNs,
        int tos,
        long keepaliveNs,
        int probeIdleSeconds,
        int probeIntervalSeconds,
        int probeCount,
        int sendBufferBytes,
        int receiveBufferBytes,
        int minBulkBytes,
        int zeroCopyMinPayload,
        boolean checksums,
        boolean splice,
        boolean largeNids,
        long minReconnectNs,
        long maxReconnectNs,
        Map<String, String> shown) {
    /** The most connections of one type to one peer, whichever end dials. */
    public static final int MAX_CONNS_PER_PEER = 127;

    private static final TunableTable TABLE = TunableTable.of(Tunables.class, NetType.TCP);

    public static Tunables read(NiConfig config, HostInterface device) {
        TunableValues values = TABLE.valuesOf(config);
        if (values.integer("min_reconnectms") > values.integer("max_reconnectms")) {
            throw values.refuse(
                    values.isGiven("max_reconnectms") ? "max_reconnectms" : "min_reconnectms",
                    "min_reconnectms must not be above max_reconnectms");
        }
        values.warnOfKernelOnly();
        return new Tunables(
                values.adjust("conns_per_peer", given -> given != 0 ? given : connsForSpeed(device.speedMbps())),
                TimeUnit.SECONDS.toNanos(values.integer("timeout")),
                values.integer("tos"),
                TimeUnit.SECONDS.toNanos(values.integer("keepalive")),
                values.integer("keepalive_idle"),
                values.integer("keepalive_intvl"),
                values.integer("keepalive_count"),
                values.integer("tx_buffer_size"),
                values.integer("rx_buffer_size"),
                values.integer("min_bulk"),
                values.integer("zc_min_payload"),
                values.flag("enable_csum"),
                values.flag("splice"),
                values.flag("large_nids"),
                TimeUnit.MILLISECONDS.toNanos(values.integer("min_reconnectms")),
                TimeUnit.MILLISECONDS.toNanos(values.integer("max_reconnectms")),
                values.inForce());
    }

    /** Lustre's rule: 1 at 1 Gb/s or an unknown speed, 2 at 10, 3 at 25 and 4 at 100. */
    public static int connsForSpeed(int speedMbps) {
        int gigabits = Math.max(1, speedMbps / 1000);
        int log2 = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(gigabits);
        return log2 / 2 + 1;
    }

    public Map<String, String> shown(GlobalSettings global) {
        Map<String, String> inForce = new LinkedHashMap<>(shown);
        if (timeoutNs == 0) {
            inForce.put("timeout", Integer.toString(global.lndTimeoutSeconds()));
        }
        return inForce;
    }

    public void applyTo(StreamSocket socket) {
        if (probeIdleSeconds > 0 && probeIntervalSeconds > 0 && probeCount > 0) {
            socket.keepAlive(probeIdleSeconds, probeIntervalSeconds, probeCount);
        }
        if (sendBufferBytes > 0 || receiveBufferBytes > 0) {
            socket.bufferSizes(sendBufferBytes, receiveBufferBytes);
        }
        if (tos >= 0) {
            socket.typeOfService(tos);
        }
    }
}
