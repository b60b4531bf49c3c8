package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.lnetctl.report.SelectionReport;
import io.lnet.lnetctl.yaml.Layout;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "policy", description = "Selection policies, which choose among the rails of a net.")
final class PolicyCommands {
    private final Invocation invocation;

    PolicyCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "list", description = "Show the installed policies, and which of them serve.")
    void list() {
        invocation.print(
                Layout.CLASSIC,
                SelectionReport.policies(
                        invocation.ask(router -> router.selection().policies())));
    }

    @Command(name = "set", description = "Swap policies now, until the router restarts.")
    void set(
            @Parameters(paramLabel = "NAME", description = "An installed policy, or 'default' to withdraw the choice.")
                    String name,
            @Option(
                            names = {"-n", "--net"},
                            paramLabel = "NET",
                            description = "For this net, in place of the node's policy.")
                    @Nullable
                    NetId net) {
        invocation.ask(router -> router.selection().choose(name, net));
    }

    @Command(name = "explain", description = "Show how a message to a NID would go now, and why. Nothing is sent.")
    void explain(@Parameters(paramLabel = "NID", description = "The destination.") Nid destination) {
        invocation.print(
                Layout.CLASSIC,
                SelectionReport.explanation(
                        invocation.ask(router -> router.selection().explain(destination))));
    }
}
