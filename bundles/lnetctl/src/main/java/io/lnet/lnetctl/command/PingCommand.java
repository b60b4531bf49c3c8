package io.lnet.lnetctl.command;

import io.lnet.api.Nid;
import io.lnet.internal.admin.Management;
import io.lnet.lnetctl.report.PeerReport;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "ping", description = "Ask nodes for their NIDs, all at once. It fails if any of them does not answer.")
final class PingCommand implements Callable<Integer> {
    @Mixin
    Probe probe = new Probe();

    @Option(
            names = {"-s", "--source"},
            paramLabel = "NID",
            description = "The local NI to send from.")
    @Nullable
    Nid source;

    private final Invocation invocation;

    PingCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        Nid from = source;
        invocation.requireLocal(from);
        return probe.run(
                invocation,
                "ping",
                (nid, timeout) -> (from == null
                                ? invocation.router().ping(nid, timeout)
                                : invocation.service(Management.class).pingFrom(from, nid, timeout))
                        .thenApply(info -> PeerReport.ping(nid, info)));
    }
}
