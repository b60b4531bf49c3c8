package io.lnet.lnetctl.command;

import io.lnet.internal.admin.Management;
import io.lnet.lnetctl.yaml.Layout;
import picocli.CommandLine.Command;

@Command(name = "stats", description = "The node's counters.")
record StatsCommands(Invocation invocation) {

    @Command(name = "show", description = "Show messages, bytes, failures and drops since the start or the last reset.")
    void show() {
        invocation.print(Layout.CLASSIC, new Shows(invocation).statistics());
    }

    @Command(name = "reset", description = "Zero the counters of 'stats show'.")
    void reset() {
        invocation.manage(Management::resetStatistics);
    }
}
