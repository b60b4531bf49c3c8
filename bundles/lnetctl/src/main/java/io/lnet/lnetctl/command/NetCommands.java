package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetId;
import io.lnet.api.admin.Administration;
import io.lnet.lnetctl.report.NetReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "net", description = "Local networks and their interfaces (NIs).")
final class NetCommands {
    private final Invocation invocation;

    NetCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "show", description = "Show the local NIs, and why any of them is not up.")
    void show(
            @Option(
                            names = {"-n", "--net"},
                            paramLabel = "NET",
                            description = "Only this net, such as tcp or o2ib1.")
                    @Nullable
                    NetId only,
            @Mixin Verbosity verbosity) {
        List<Block> nets = NetReport.nets(
                invocation.ask(Administration::nis), net -> only == null || only.equals(net), verbosity.level());
        if (nets.isEmpty()) {
            throw new CommandFailure(Errno.ENOENT, "no local NI is on net " + only);
        }
        invocation.print(Layout.WIDE, new Block().put("net", nets));
    }
}
