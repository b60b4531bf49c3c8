package io.lnet.lnetctl.report;

import static io.lnet.lnetctl.report.Counters.count;

import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.PeerStatus;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.admin.RouteStatus;
import io.lnet.lnetctl.yaml.Block;
import java.util.Set;
import java.util.stream.Stream;

/** What is known of other nodes: the items of {@code peer show}, {@code route show} and {@code ping}. */
public final class PeerReport {
    // The kernel's bits of "peer state".
    private static final int MULTI_RAIL = 1;
    private static final int NO_DISCOVERY = 1 << 1;
    private static final int ROUTER_ENABLED = 1 << 2;
    private static final int CONFIGURED = 1 << 3;
    private static final int DISCOVERED = 1 << 4;
    private static final int NIDS_UP_TO_DATE = 1 << 8;
    private static final int GATEWAY_DISCOVERED = 1 << 17;

    private PeerReport() {}

    public static Block peer(PeerStatus peer, int level, Set<Nid> gateways, UdspReport udsp, PathsReport paths) {
        Block block = new Block().put("primary nid", peer.primary().toString()).put("Multi-Rail", peer.multiRail());
        if (level >= 3) {
            block.put("peer state", state(peer, gateways)).put("configured", peer.configured());
        }
        return block.put(
                "peer ni",
                peer.nis(),
                ni -> ni(ni, level, udsp)
                        .putAll(level >= PathsReport.LEVEL ? paths.ofPeerNi(ni.nid(), ni.traffic()) : new Block()));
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
        return answer(primary, info.multiRail(), info.nis().stream().map(PingInfo.Ni::nid));
    }

    public static Block discovered(PeerStatus peer) {
        return answer(peer.primary(), peer.multiRail(), peer.nis().stream().map(PeerNiStatus::nid));
    }

    public static Block nid(Nid nid) {
        return new Block().put("nid", nid.toString());
    }

    private static Block ni(PeerNiStatus ni, int level, UdspReport udsp) {
        Block block = nid(ni.nid());
        if (level >= 4) {
            block.put("udsp info", udsp.ofPeerNi(ni.nid()));
        }
        block.put("state", ni.up() ? "up" : "down");
        if (level >= 1) {
            // Despite its name, the kernel's tx_q_num_of_buf counts bytes too.
            block.put("max_ni_tx_credits", ni.sendCredits().max())
                    .put("available_tx_credits", ni.sendCredits().available())
                    .put("min_tx_credits", ni.sendCredits().min())
                    .put("tx_q_num_of_buf", ni.queuedBytes())
                    .put("available_rtr_credits", ni.bufferCredits().available())
                    .put("min_rtr_credits", ni.bufferCredits().min())
                    .put("refcount", ni.references());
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

    private static Block answer(Nid primary, boolean multiRail, Stream<Nid> nids) {
        return new Block()
                .put("primary nid", primary.toString())
                .put("Multi-Rail", multiRail)
                .put("peer_ni", nids.map(PeerReport::nid).toList());
    }

    private static int state(PeerStatus peer, Set<Nid> gateways) {
        int state = (peer.multiRail() ? MULTI_RAIL : 0) | (peer.configured() ? CONFIGURED : 0);
        PingInfo said = peer.lastAnswer();
        if (said == null) {
            return state;
        }
        boolean gateway = peer.nis().stream().anyMatch(ni -> gateways.contains(ni.nid()));
        return state
                | DISCOVERED
                | NIDS_UP_TO_DATE
                | (said.discovery() ? 0 : NO_DISCOVERY)
                | (said.routing() ? ROUTER_ENABLED : 0)
                | (gateway ? GATEWAY_DISCOVERED : 0);
    }
}
