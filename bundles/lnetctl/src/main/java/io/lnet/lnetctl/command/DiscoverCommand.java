package io.lnet.lnetctl.command;

import io.lnet.internal.admin.Management;
import io.lnet.lnetctl.report.PeerReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "discover", description = "Ask nodes for their NIDs, and take the answers into the peer table.")
final class DiscoverCommand implements Callable<Integer> {
    @Mixin
    Probe probe = new Probe();

    @Option(
            names = {"-f", "--force"},
            description = "No effect: the nodes are always asked.")
    boolean force;

    private final Invocation invocation;

    DiscoverCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        Management router = invocation.service(Management.class);
        return probe.run(
                invocation,
                "discover",
                (nid, timeout) -> router.discover(nid, timeout).thenApply(PeerReport::discovered));
    }
}
