package io.lnet.lnetctl.command;

import io.lnet.api.admin.Administration;
import io.lnet.lnetctl.report.NodeReport;
import io.lnet.lnetctl.yaml.Layout;
import picocli.CommandLine.Command;

@Command(name = "stats", description = "The node's counters.")
final class StatsCommands {
    private final Invocation invocation;

    StatsCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "show", description = "Show messages, bytes, failures and drops since the start.")
    void show() {
        invocation.print(Layout.CLASSIC, NodeReport.statistics(invocation.ask(Administration::statistics)));
    }
}
