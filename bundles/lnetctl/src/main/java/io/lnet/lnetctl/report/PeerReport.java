package io.lnet.lnetctl.report;

import static io.lnet.lnetctl.report.Counters.count;

import io.lnet.api.Nid;
import io.lnet.api.admin.Health;
import io.lnet.api.admin.PeerNiStatus;
import io.lnet.api.admin.PeerStatus;
import io.lnet.api.admin.PingInfo;
import io.lnet.api.admin.RouteStatus;
import io.lnet.api.message.HealthStatus;
import io.lnet.lnetctl.yaml.Block;

/** What is known of other nodes: the items of {@code peer show}, {@code route show} and {@code ping}. */
public final class PeerReport {
    private PeerReport() {}

    public static Block peer(PeerStatus peer, int level) {
        Block block = new Block().put("primary nid", peer.primary().toString()).put("Multi-Rail", peer.multiRail());
        if (level >= 3) {
            block.put("configured", peer.configured());
        }
        return block.put("peer ni", peer.nis().stream().map(ni -> ni(ni, level)).toList());
    }

    public static Block route(RouteStatus route, boolean verbose) {
        Block block = new Block()
                .put("net", route.config().net().toString())
                .put("gateway", route.config().gateway().toString());
        if (verbose) {
            block.put("hop", route.config().hops())
                    .put("priority", route.config().priority())
                    .put("state", route.up() ? "up" : "down")
                    .put("type", route.singleHop() ? "single-hop" : "multi-hop");
        }
        return block;
    }

    public static Block ping(Nid target, PingInfo info) {
        Nid primary = info.nis().isEmpty() ? target : info.nis().getFirst().nid();
        return new Block()
                .put("primary nid", primary.toString())
                .put("Multi-Rail", info.multiRail())
                .put("peer_ni", info.nis().stream().map(ni -> nid(ni.nid())).toList());
    }

    public static Block nid(Nid nid) {
        return new Block().put("nid", nid.toString());
    }

    private static Block ni(PeerNiStatus ni, int level) {
        Block block = nid(ni.nid()).put("state", ni.up() ? "up" : "down");
        if (level >= 1) {
            // Despite its name, the kernel's tx_q_num_of_buf counts bytes too.
            block.put("max_ni_tx_credits", ni.sendCredits().max())
                    .put("available_tx_credits", ni.sendCredits().available())
                    .put("min_tx_credits", ni.sendCredits().min())
                    .put("tx_q_num_of_buf", ni.queuedBytes())
                    .put("available_rtr_credits", ni.bufferCredits().available())
                    .put("min_rtr_credits", ni.bufferCredits().min());
            Counters.putTotals(block, ni.traffic());
        }
        if (level >= 2) {
            Counters.putByType(block, ni.traffic());
            block.put("health stats", health(ni.health()));
        }
        return block;
    }

    private static Block health(Health health) {
        return new Block()
                .put("health value", health.value())
                .put("dropped", count(health.failures(), HealthStatus.REMOTE_DROPPED))
                .put("timeout", count(health.failures(), HealthStatus.REMOTE_TIMEOUT))
                .put("error", count(health.failures(), HealthStatus.REMOTE_ERROR))
                .put("network timeout", count(health.failures(), HealthStatus.NETWORK_TIMEOUT))
                .put("ping_count", health.pingCount())
                .put("next_ping", health.nextPingSeconds());
    }
}
