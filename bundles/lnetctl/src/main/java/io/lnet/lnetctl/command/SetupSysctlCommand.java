package io.lnet.lnetctl.command;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "setup-sysctl",
        description = "Make room in the host's neighbour tables for a large network. Needs root, and no router.")
final class SetupSysctlCommand implements Runnable {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "Set the KEY = VALUE lines of this file instead, such as /etc/lnet-sysctl.conf.")
    @Nullable
    String file;

    private final Invocation invocation;

    SetupSysctlCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Sysctls host = new Sysctls(Path.of("/proc/sys"));
        List<String> changes =
                file == null ? host.raiseNeighbourLimits() : host.apply(new ConfigFiles(invocation).read(file));
        changes.forEach(invocation.out()::println);
    }
}
