package io.lnet.metrics;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.admin.Reload;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.RouterConfig;
import java.util.List;
import java.util.function.Function;

/** The metrics of the node as a whole. Those that begin with {@code lustre_} are named as Lustre's exporters name them. */
final class NodeMetrics {
    private NodeMetrics() {}

    static void statistics(Families out, Statistics stats) {
        out.counter(
                "lustre_send_bytes",
                "Payload bytes of the node's own messages that it sent",
                stats.send().length());
        out.counter(
                "lustre_receive_bytes",
                "Payload bytes received for the node itself",
                stats.receive().length());
        out.counter(
                "lustre_route_bytes", "Payload bytes forwarded", stats.route().length());
        out.counter("lustre_drop_bytes", "Payload bytes dropped", stats.drop().length());
        out.counter("lustre_route_count", "Messages forwarded", stats.route().count());
        out.gauge("lnet_messages_in_use", "Messages that the node holds now", stats.messagesInUse());
        out.counter("lnet_protocol_errors", "LNet headers that broke the protocol", stats.errors());
        out.counter("lnet_resends", "Sends that were tried again", stats.resends());
        out.counter("lnet_response_timeouts", "Own messages whose response never came", stats.responseTimeouts());
        for (DropReason reason : DropReason.values()) {
            out.with("reason", reason)
                    .counter(
                            "lnet_drops",
                            "Messages dropped, by reason",
                            stats.drops().getOrDefault(reason, 0L));
        }
        for (HealthStatus status : HealthStatus.values()) {
            if (status != HealthStatus.OK) {
                out.with("status", status)
                        .counter(
                                "lnet_failures",
                                "Failed sends and receives, by health status",
                                stats.failures().getOrDefault(status, 0L));
            }
        }
    }

    static void internalErrors(Families out, long count) {
        out.counter("lnet_internal_errors", "Exceptions of the router, its LNDs and their providers", count);
    }

    static void settings(Families out, RouterConfig config) {
        out.gauge(
                "lustre_health_sensitivity",
                "What a failure takes from a health value",
                config.global().get(GlobalKey.HEALTH_SENSITIVITY));
    }

    static void pools(Families out, RoutingStatus routing) {
        RoutingStatus.Waiting waiting = routing.waiting();
        pool(out.with("pool", "tiny"), routing, RoutingStatus.Pools::tiny, waiting.tiny());
        pool(out.with("pool", "small"), routing, RoutingStatus.Pools::small, waiting.small());
        pool(out.with("pool", "large"), routing, RoutingStatus.Pools::large, waiting.large());
    }

    private static void pool(
            Families out, RoutingStatus routing, Function<RoutingStatus.Pools, Credits> which, int waiting) {
        List<Credits> shares = routing.loops().stream().map(which).toList();
        Credits all = shares.stream().reduce(new Credits(0, 0, 0), Credits::plus);
        long free = shares.stream()
                .mapToLong(share -> Math.max(0, share.available()))
                .sum();
        out.gauge("lnet_pool_buffers", "The most buffers that a pool may have", all.max());
        out.gauge("lnet_pool_used_buffers", "Buffers in use", all.max() - free);
        out.gauge("lnet_pool_waiting_messages", "Messages that wait for a buffer", waiting);
        out.gauge(
                "lnet_pool_min_available_buffers",
                "The fewest that were ever free; below 0, messages waited",
                all.min());
    }

    static void forwarding(Families out, ForwardingStatus forwarding) {
        out.flag("lnet_drained", "1 from a drain until it is undone", forwarding.drained());
        for (ForwardingStatus.State state : ForwardingStatus.State.values()) {
            out.with("state", state)
                    .flag("lnet_routing_state", "1 for the state that forwarding is in", forwarding.state() == state);
        }
    }

    static void lnds(Families out, List<LndStatus> lnds) {
        for (LndStatus lnd : lnds) {
            Families ofLnd = out.with("lnd", lnd.netType());
            ofLnd.with("version", lnd.version())
                    .with("state", lnd.state())
                    .flag("lnet_lnd_info", "An LND with its version and state", true);
            ofLnd.counter("lnet_lnd_reloads", "Handovers to a new LND", lnd.reloads());
            ofLnd.counter("lnet_lnd_failed_reloads", "Handovers that failed", lnd.failedReloads());
            ofLnd.counter("lnet_lnd_exceptions", "Exceptions that LNDs threw in service", lnd.exceptions());
            Reload last = lnd.lastReload();
            if (last != null) {
                ofLnd.gauge(
                        "lnet_lnd_last_reload_pause_seconds",
                        "How long the last handover held traffic",
                        last.pause().toNanos() / Families.NS_PER_SECOND);
            }
        }
    }

    static void policies(Families out, PolicyReport report) {
        report.nets()
                .forEach((net, use) -> out.with("net", net)
                        .with("policy", use.active())
                        .flag("lnet_policy_info", "The selection policy in force on a net", true));
        for (PolicyReport.Policy policy : report.policies()) {
            out.with("policy", policy.name())
                    .counter("lnet_policy_set_aside", "Times that a policy failed in service", policy.setAsideCount());
        }
    }
}
