package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Json;
import io.lnet.lnetctl.yaml.Layout;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Prints what went wrong as one of Lustre's YAML errors, and gives the exit status. */
final class Failures {
    /** Lustre's, which is -EINVAL in one byte. */
    static final int STATUS = 234;

    /** The command ran, and another node let it down. */
    static final int NODE_STATUS = 255;

    private final Invocation invocation;

    Failures(Invocation invocation) {
        this.invocation = invocation;
    }

    int ofUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        // Picocli fails when it tries an argument with no letters as an abbreviation.
        String cause = e.getCause() instanceof IndexOutOfBoundsException
                ? "an argument is empty, or only a dash"
                : e.getMessage();
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            cause = "unexpected '" + unmatched.getUnmatched().getFirst() + "'";
            if (!command.getSubcommands().isEmpty()) {
                cause += "; the commands here are "
                        + CompleteCommand.visibleSubcommands(command.getCommandSpec())
                                .collect(Collectors.joining(", "));
            } else if (!unmatched.getSuggestions().isEmpty()) {
                cause += "; did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
            }
        }
        return print(
                command,
                Errno.EINVAL,
                cause + " (see '" + command.getCommandSpec().qualifiedName() + " --help')");
    }

    int ofExecution(Exception e, CommandLine command) {
        CommandFailure failure = CommandFailure.of(e);
        if (failure != null) {
            return print(command, failure.errno(), String.valueOf(failure.getMessage()));
        }
        // Not a constant, since the commands that need no router run without SLF4J.
        LoggerFactory.getLogger(Failures.class)
                .error("'{}' failed", command.getCommandSpec().qualifiedName(), e);
        return print(command, Errno.EIO, e.toString());
    }

    private int print(CommandLine command, int errno, String description) {
        invocation.recordFailure(description);
        CommandLine parent = command.getParent();
        boolean nested = parent != null && parent.getParent() != null;
        String verb = nested ? command.getCommandName() : "manage";
        String subject = (nested ? command.getParent() : command).getCommandName();
        if (nested && subject.equals("set")) {
            subject = verb;
            verb = "add";
        }
        Block error = new Block().put(verb, List.of(Block.error(subject, errno, description, Layout.WIDE)));
        invocation.err().print(invocation.isJson() ? Json.write(error) : "---\n" + Layout.WIDE.write(error) + "...\n");
        return STATUS;
    }
}
