package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.config.GlobalKey;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lnet", description = "For scripts that were written for the kernel's LNet.")
record LnetCommands(Invocation invocation) {

    @Command(name = "configure", description = "Succeed if the router is running.")
    void configure(
            @Option(
                            names = {"-a", "--all"},
                            description = "No effect: the router read its files as it started.")
                    boolean unusedAll,
            @Option(
                            names = {"-l", "--large"},
                            description = "As 'set prefer_ipv6 1': NIs that are added later take IPv6 addresses.")
                    boolean large) {
        if (large) {
            invocation.update(config -> config.with(GlobalKey.PREFER_IPV6, 1));
        } else {
            invocation.config();
        }
    }

    @Command(name = "unconfigure", description = "Refused: stop the router's process instead.")
    @SuppressWarnings("DoNotCallSuggester") // Only picocli calls it.
    void unconfigure() {
        throw new CommandFailure(Errno.EOPNOTSUPP, "run 'lnetctl drain --wait', and then stop the router's process");
    }
}
