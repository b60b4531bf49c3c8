package io.lnet.lnetctl.report;

import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.MessageCounts;
import io.lnet.internal.admin.Traffic;
import io.lnet.lnetctl.yaml.Block;
import java.util.Map;

/** The counters that local and peer NIs have in common. */
final class Counters {
    private Counters() {}

    static void putTotals(Block ni, Traffic traffic) {
        ni.put(
                "statistics",
                new Block()
                        .put("send_count", traffic.sent().total())
                        .put("recv_count", traffic.received().total())
                        .put("drop_count", traffic.dropped().total()));
    }

    static void putByType(Block ni, Traffic traffic) {
        ni.put("sent_stats", byType(traffic.sent()))
                .put("received_stats", byType(traffic.received()))
                .put("dropped_stats", byType(traffic.dropped()));
    }

    static long count(Map<HealthStatus, Long> failures, HealthStatus status) {
        return failures.getOrDefault(status, 0L);
    }

    private static Block byType(MessageCounts counts) {
        return new Block()
                .put("put", counts.put())
                .put("get", counts.get())
                .put("reply", counts.reply())
                .put("ack", counts.ack())
                // A HELLO belongs to an LND's handshake, and never travels as a message.
                .put("hello", 0);
    }
}
