package io.lnet.lnetctl.command;

import io.lnet.lnetctl.yaml.Layout;
import picocli.CommandLine.Command;

@Command(name = "routing", description = "Forwarding and its buffers.")
record RoutingCommands(Invocation invocation) {

    @Command(name = "show", description = "Show whether the node forwards, and the buffer pools of each event loop.")
    void show() {
        invocation.print(Layout.CLASSIC, new Shows(invocation).routing());
    }
}
