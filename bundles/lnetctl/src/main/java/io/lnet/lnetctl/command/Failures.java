package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Prints what went wrong as one of Lustre's YAML errors, and gives the exit status. */
final class Failures {
    /** Lustre's, which is -EINVAL in one byte. */
    static final int STATUS = 234;

    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    static int ofUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        String cause = e.getMessage();
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            cause = "unexpected '" + unmatched.getUnmatched().getFirst() + "'";
            if (!command.getSubcommands().isEmpty()) {
                cause += "; the commands here are "
                        + String.join(", ", command.getSubcommands().keySet());
            } else if (!unmatched.getSuggestions().isEmpty()) {
                cause += "; did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
            }
        }
        return print(
                command,
                Errno.EINVAL,
                cause + " (see '" + command.getCommandSpec().qualifiedName() + " --help')");
    }

    static int ofExecution(Exception e, CommandLine command) {
        if (e instanceof CommandFailure failure) {
            return print(command, failure.errno(), String.valueOf(failure.getMessage()));
        }
        LOG.error("'{}' failed", command.getCommandSpec().qualifiedName(), e);
        return print(command, Errno.EIO, e.toString());
    }

    private static int print(CommandLine command, int errno, String description) {
        CommandLine parent = command.getParent();
        boolean nested = parent != null && parent.getParent() != null;
        String verb = nested ? command.getCommandName() : "manage";
        String subject = (nested ? command.getParent() : command).getCommandName();
        Block error = new Block().put(verb, List.of(Block.error(subject, errno, description, Layout.WIDE)));
        command.getErr().print("---\n" + Layout.WIDE.write(error) + "...\n");
        return STATUS;
    }
}
