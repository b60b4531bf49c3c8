package io.lnet.lnetctl.command;

import io.lnet.api.Nid;
import io.lnet.internal.admin.Management;
import io.lnet.lnetctl.report.PeerReport;
import java.util.List;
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
        List<Nid> own = invocation.localNids();
        return probe.run(
                invocation,
                "discover",
                (nid, timeout) -> nid.equals(Nid.LOOPBACK) || own.contains(nid)
                        ? invocation.router().ping(nid, timeout).thenApply(info -> PeerReport.ping(nid, info))
                        : router.discover(nid, timeout).thenApply(PeerReport::discovered));
    }
}
