package io.lnet.lnetctl.command;

import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.internal.observe.TrafficReport.Row;
import io.lnet.lnetctl.report.TrafficOrder;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "traffic", description = "Who sends what through the router.")
record TrafficCommands(Invocation invocation) {
    private static final int MAX_INTERVAL_SECONDS = 3600;

    @Command(name = "show", description = "Show the heaviest peers, flows, jobs, users or operations.")
    void show(
            @Mixin TrafficOptions options,
            @Option(
                            names = {"-i", "--interval"},
                            paramLabel = "SECONDS",
                            description = "Count only the next seconds, and not all since the start.")
                    @Nullable
                    Integer interval,
            @Option(
                            names = {"-n", "--limit"},
                            paramLabel = "N",
                            defaultValue = "20",
                            description = "The most rows (default: 20).")
                    int limit) {
        TrafficOrder order = options.order();
        Arguments.within("--limit", limit, 1, Integer.MAX_VALUE);
        TrafficAccounts accounts = invocation.service(TrafficAccounts.class);
        TrafficReport report = options.ask(accounts);
        if (interval != null) {
            invocation.flushAndPause(
                    Duration.ofSeconds(Arguments.within("--interval", interval, 1, MAX_INTERVAL_SECONDS)));
            report = options.ask(accounts).since(report);
        }
        Grouping by = report.by();
        Block traffic = new Block()
                .put("by", by)
                .put("unknown_messages", report.unknownMessages())
                .put("max_bytes_without_a_row", report.maxMissedBytes())
                .put("rows", order.first(limit, report), row -> describe(by, row));
        invocation.print(Layout.WIDE, new Block().put("traffic", traffic));
    }

    private static Block describe(Grouping by, Row row) {
        Block block = new Block()
                .put(by.name().toLowerCase(Locale.ROOT), row.key())
                .put(by.countsRequests() ? "requests" : "messages", row.count())
                .put("bytes", row.bytes());
        if (by != Grouping.FLOW) {
            block.put(by.countsRequests() ? "write_bytes" : "bytes_from", row.bytesIn())
                    .put(by.countsRequests() ? "read_bytes" : "bytes_to", row.bytesOut());
        }
        block.put("router_us", row.routerMicros());
        if (row.replies() > 0) {
            block.put("replies", row.replies()).put("server_us", row.serverMicros());
        }
        return row.maxMissedBytes() == 0 ? block : block.put("max_missed_bytes", row.maxMissedBytes());
    }
}
