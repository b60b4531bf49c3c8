package io.lnet.lnetctl.report;

import static io.lnet.lnetctl.report.Counters.count;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.admin.Health;
import io.lnet.api.admin.NiStatus;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnetctl.yaml.Block;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The items of {@code net show}. */
public final class NetReport {
    private NetReport() {}

    /** One item for each wanted net, {@code lo} first as in Lustre. */
    public static List<Block> nets(List<NiStatus> nis, Predicate<NetId> wanted, int level) {
        Map<NetId, List<Block>> byNet = new LinkedHashMap<>();
        byNet.computeIfAbsent(Nid.LOOPBACK.net(), net -> new ArrayList<>())
                .add(new Block().put("nid", Nid.LOOPBACK.toString()).put("status", "up"));
        for (NiStatus ni : nis) {
            byNet.computeIfAbsent(ni.config().net(), net -> new ArrayList<>()).add(ni(ni, level));
        }
        return byNet.entrySet().stream()
                .filter(net -> wanted.test(net.getKey()))
                .map(net -> new Block().put("net type", net.getKey().toString()).put("local NI(s)", net.getValue()))
                .toList();
    }

    private static Block ni(NiStatus ni, int level) {
        Block block = new Block();
        Nid nid = ni.nid() != null ? ni.nid() : ni.config().nid();
        if (nid != null) {
            block.put("nid", nid.toString());
        }
        block.put("status", ni.state().name().toLowerCase(Locale.ROOT));
        if (!ni.reason().isEmpty()) {
            block.put("reason", ni.reason());
        }
        String device =
                ni.interfaceName() != null ? ni.interfaceName() : ni.config().interfaceName();
        if (device != null) {
            block.put("interfaces", Block.numbered(List.of(device)));
        }
        if (level >= 1) {
            Counters.putTotals(block, ni.traffic());
            if (level >= 2) {
                Counters.putByType(block, ni.traffic());
                block.put("health stats", health(ni)).put("lnd stats", lndCounters(ni));
            }
            block.put("tunables", tunables(ni.config().tunables())).put("lnd tunables", lndTunables(ni));
        }
        return block;
    }

    private static Block health(NiStatus ni) {
        Health health = ni.health();
        return new Block()
                .put("fatal_error", ni.fatal() ? 1 : 0)
                .put("health value", health.value())
                .put("interrupts", count(health.failures(), HealthStatus.LOCAL_INTERRUPT))
                .put("dropped", count(health.failures(), HealthStatus.LOCAL_DROPPED))
                .put("aborted", count(health.failures(), HealthStatus.LOCAL_ABORTED))
                .put("no route", count(health.failures(), HealthStatus.LOCAL_NO_ROUTE))
                .put("timeouts", count(health.failures(), HealthStatus.LOCAL_TIMEOUT))
                .put("error", count(health.failures(), HealthStatus.LOCAL_ERROR))
                .put("ping_count", health.pingCount())
                .put("next_ping", health.nextPingSeconds());
    }

    private static Block tunables(NiTunables tunables) {
        return new Block()
                .put("peer_timeout", tunables.peerTimeoutSeconds())
                .put("peer_credits", tunables.peerCredits())
                .put("peer_buffer_credits", tunables.peerBufferCredits())
                .put("credits", tunables.credits());
    }

    private static Block lndCounters(NiStatus ni) {
        Block block = new Block();
        new TreeMap<>(ni.lndCounters()).forEach(block::put);
        return block;
    }

    /** Those in force; until the LND has started the NI, those that were written. */
    private static Block lndTunables(NiStatus ni) {
        Map<String, String> values = new LinkedHashMap<>(ni.lndTunables());
        if (values.isEmpty()) {
            ni.config().lndTunables().forEach(setting -> values.put(setting.key(), setting.value()));
        }
        Block block = new Block();
        values.forEach((key, value) -> {
            if (value.matches("0|-?[1-9][0-9]{0,17}")) {
                block.put(key, Long.parseLong(value));
            } else {
                block.put(key, value);
            }
        });
        return block;
    }
}
