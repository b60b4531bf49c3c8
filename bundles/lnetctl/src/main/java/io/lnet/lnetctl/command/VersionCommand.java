package io.lnet.lnetctl.command;

import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import picocli.CommandLine.Command;

@Command(
        name = "version",
        description = "Show the version of the running router. --version gives the one that is installed.")
record VersionCommand(Invocation invocation) implements Runnable {
    @Override
    public void run() {
        invocation.print(
                Layout.CLASSIC,
                new Block().putIfPresent("version", getClass().getPackage().getImplementationVersion()));
    }
}
