package io.lnet.lnetctl.command;

import io.lnet.lnetctl.yaml.Layout;
import picocli.CommandLine.Command;

@Command(name = "global", description = "Settings of the whole node.")
record GlobalCommands(Invocation invocation) {

    @Command(name = "show", description = "Show the global settings in force.")
    void show() {
        invocation.print(Layout.CLASSIC, new Shows(invocation).global());
    }
}
