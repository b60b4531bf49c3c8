package io.lnet.lnetctl.command;

import io.lnet.lnetctl.yaml.Layout;
import picocli.CommandLine.Command;

@Command(name = "routing", description = "Forwarding and its buffers.")
final class RoutingCommands {
    private final Invocation invocation;

    RoutingCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "show", description = "Show whether the node forwards, and the buffer pools of each event loop.")
    void show() {
        invocation.print(Layout.CLASSIC, new Shows(invocation).routing());
    }
}
