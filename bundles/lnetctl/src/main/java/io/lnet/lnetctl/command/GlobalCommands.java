package io.lnet.lnetctl.command;

import io.lnet.lnetctl.report.NodeReport;
import io.lnet.lnetctl.yaml.Layout;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "global", description = "Settings of the whole node.")
record GlobalCommands(Invocation invocation) {

    @Command(name = "show", description = "Show the global settings in force.")
    void show(@Mixin Verbosity unusedVerbosity) {
        invocation.print(Layout.CLASSIC, NodeReport.globalUnderBothNames(invocation.config()));
    }
}
