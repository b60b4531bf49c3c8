package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lnet", description = "For scripts that were written for the kernel's LNet.")
final class LnetCommands {
    private final Invocation invocation;

    LnetCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "configure", description = "Succeed if the router is running. Nothing changes.")
    void configure(
            @Option(
                            names = {"-a", "--all"},
                            description = "No effect: the router read its files as it started.")
                    boolean unusedAll,
            @Option(
                            names = {"-l", "--large"},
                            description = "Refused: large NIDs are not supported.")
                    boolean large) {
        if (large) {
            throw new CommandFailure(Errno.EOPNOTSUPP, "large NIDs, such as IPv6 ones, are not supported");
        }
        invocation.config();
    }

    @Command(name = "unconfigure", description = "Refused: stop the router's process instead.")
    @SuppressWarnings("DoNotCallSuggester") // Only picocli calls it.
    void unconfigure() {
        throw new CommandFailure(Errno.EOPNOTSUPP, "run 'lnetctl drain --wait', and then stop the router's process");
    }
}
