package io.lnet.lnetctl.report;

import static io.lnet.lnetctl.report.Counters.count;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NumberList;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.MessageCounts;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.Traffic;
import io.lnet.internal.config.KernelPoolTunables;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.lnetctl.yaml.Block;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The items of {@code net show}.
 *
 * @param numaNodes the host's, which stand for the kernel's CPU partitions
 */
public record NetReport(int level, List<Integer> numaNodes, SelectionConfig selection, PathsReport paths) {
    private static final MessageCounts NONE = new MessageCounts(0, 0, 0, 0);

    /** One item for each wanted net, {@code lo} first as in Lustre. */
    public List<Block> nets(List<NiStatus> nis, Predicate<NetId> wanted) {
        Map<NetId, List<Block>> byNet = new LinkedHashMap<>();
        byNet.put(Nid.LOOPBACK.net(), new ArrayList<>(List.of(loopback())));
        for (NiStatus ni : nis) {
            byNet.computeIfAbsent(ni.config().net(), net -> new ArrayList<>()).add(ni(ni));
        }
        return byNet.entrySet().stream()
                .filter(net -> wanted.test(net.getKey()))
                .map(net -> net(net.getKey()).put("local NI(s)", net.getValue()))
                .toList();
    }

    private Block net(NetId net) {
        Block block = new Block().put("net type", net.toString());
        return level == 0
                ? block
                : block.putIfPresent("policy", selection.netPolicies().get(net));
    }

    /** A message to the node itself passes through no NI, so this one has no traffic and no credits. */
    private Block loopback() {
        Block block = new Block().put("nid", Nid.LOOPBACK.toString()).put("status", "up");
        if (level >= 1) {
            putCounters(
                    block,
                    Nid.LOOPBACK,
                    new Traffic(NONE, NONE, NONE, 0, 0),
                    health(new Health(0, Map.of(), 0, 0), false));
            Block zeros = new Block();
            NiTunables.DEFAULT.byKey().keySet().forEach(key -> zeros.put(key, 0));
            putPlacement(block.put("tunables", zeros), 0, List.of());
        }
        return block;
    }

    private Block ni(NiStatus ni) {
        Nid nid = ni.nid() != null ? ni.nid() : ni.config().nid();
        // Exporters need a NID even of an NI whose address is not yet known.
        Nid shown = nid != null ? nid : Nid.of(ni.config().net(), 0);
        Block block = new Block().put("nid", shown.toString()).put("status", ni.state());
        if (!ni.reason().isEmpty()) {
            block.put("reason", ni.reason());
        }
        String device =
                ni.interfaceName() != null ? ni.interfaceName() : ni.config().interfaceName();
        if (device != null) {
            block.put("interfaces", Block.numbered(List.of(device)));
        }
        if (level >= 1) {
            putCounters(block, shown, ni.traffic(), health(ni.health(), ni.fatal()));
            if (level >= 2) {
                block.put("lnd stats", Block.of(new TreeMap<>(ni.lndCounters())));
            }
            block.put("tunables", Block.of(ni.config().tunables().byKey())).put("lnd tunables", lndTunables(ni));
            putPlacement(block, ni.numaNode(), ni.config().partitions());
        }
        if (level >= PathsReport.LEVEL) {
            block.putAll(paths.ofLocalNi(nid, ni.traffic()));
        }
        return block;
    }

    private void putCounters(Block block, Nid nid, Traffic traffic, Block health) {
        Counters.putTotals(block, traffic);
        if (level >= 4) {
            block.put("udsp info", UdspReport.ofLocalNi(selection.udsp(), nid));
        }
        if (level >= 2) {
            Counters.putByType(block, traffic);
            block.put("health stats", health);
        }
    }

    private void putPlacement(Block block, int numaNode, List<Integer> partitions) {
        block.put("dev cpt", numaNode).put("CPT", NumberList.format(partitions.isEmpty() ? numaNodes : partitions));
    }

    private static Block health(Health health, boolean fatal) {
        return new Block()
                .put("fatal_error", fatal ? 1 : 0)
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

    /** Those in force; until the LND has started the NI, those that were written. */
    private static Block lndTunables(NiStatus ni) {
        Block block = new Block();
        if (ni.lndTunables().isEmpty()) {
            ni.config().lndTunables().forEach(setting -> block.putWord(setting.key(), setting.value()));
        }
        ni.lndTunables().forEach((key, value) -> {
            block.putWord(key, value);
            if (key.equals("concurrent_sends")) {
                block.put(KernelPoolTunables.MAP_ON_DEMAND, true);
                KernelPoolTunables.SIZES.forEach(size -> block.put(size, 0));
            }
        });
        return block;
    }
}
