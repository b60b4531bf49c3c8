package io.lnet.metrics;

import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.internal.observe.TrafficReport.Row;
import java.util.List;
import java.util.stream.Stream;

/** The metrics of the heaviest peers, operations, jobs and users. */
final class TrafficMetrics {
    static final int MAX_KEYS = 20;

    private TrafficMetrics() {}

    /** Jobs and users are personal data. */
    static List<Grouping> groupings(boolean personal) {
        return Stream.of(Grouping.values())
                .filter(by -> by != Grouping.FLOW && (personal || !by.isPersonal()))
                .toList();
    }

    static void report(Families out, TrafficReport report) {
        out.counter(
                "lnet_traffic_unknown_messages",
                "Requests and replies that could not be read as Lustre's",
                report.unknownMessages());
        for (Row row : report.rows().stream().limit(MAX_KEYS).toList()) {
            Families ofKey = out.with("by", report.by()).with("key", row.key());
            ofKey.counter(
                    "lnet_traffic_count",
                    "A peer's messages, or the requests of an operation, job or user",
                    row.count());
            ofKey.with("direction", "in")
                    .counter("lnet_traffic_bytes", "From and to a peer, or written and read", row.bytesIn());
            ofKey.with("direction", "out")
                    .counter("lnet_traffic_bytes", "From and to a peer, or written and read", row.bytesOut());
            ofKey.counter(
                    "lnet_traffic_router_seconds",
                    "The time that they spent in the router",
                    row.routerNs() / Families.NS_PER_SECOND);
            ofKey.counter("lnet_traffic_replies", "Requests that were seen to be answered", row.replies());
            ofKey.counter(
                    "lnet_traffic_server_seconds",
                    "The time that those replies took",
                    row.serverNs() / Families.NS_PER_SECOND);
        }
    }
}
