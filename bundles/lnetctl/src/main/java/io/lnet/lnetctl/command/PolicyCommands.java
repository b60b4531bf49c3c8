package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.internal.admin.Explanation;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.lnetctl.report.SelectionReport;
import io.lnet.lnetctl.yaml.Layout;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "policy", description = "Selection policies, which choose among the rails of a net.")
record PolicyCommands(Invocation invocation) {

    @Command(name = "list", description = "Show the installed policies, and which of them serve.")
    void list() {
        PolicyReport report = invocation.ask(router -> router.selection().policies());
        invocation.print(Layout.CLASSIC, SelectionReport.policies(report));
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
        Explanation path = invocation.ask(router -> router.selection().explain(destination));
        invocation.print(Layout.CLASSIC, SelectionReport.explanation(path));
    }
}
