package io.lnet.lnetctl.shell;

import io.lnet.lnetctl.client.Reply;
import io.lnet.lnetctl.command.Lnetctl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import org.apache.karaf.shell.api.console.Command;
import org.apache.karaf.shell.api.console.CommandLine;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Parser;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.CommandException;
import org.jspecify.annotations.Nullable;

/** Hands a line of Karaf's shell to lnetctl, for the user who typed it. */
record ShellCommand(String name, String summary, Lnetctl lnetctl, Supplier<@Nullable Subject> user)
        implements Command, Completer {
    @Override
    public String getScope() {
        return "lnet";
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public String getDescription() {
        return summary;
    }

    @Override
    public Completer getCompleter(boolean scoped) {
        return this;
    }

    @Override
    public @Nullable Parser getParser() {
        return null;
    }

    @Override
    public @Nullable Object execute(Session session, List<Object> arguments) throws CommandException {
        List<String> words = Stream.concat(Stream.of(name), arguments.stream().map(String::valueOf))
                .toList();
        ShellConsole console = new ShellConsole(session, user.get());
        Reply reply;
        try (console) {
            reply = lnetctl.run(words, console);
        }
        // Over SSH the shell shows a command's exception, but not its standard error.
        console.print(reply.out(), reply.status() == 0 ? reply.err() : "");
        if (reply.status() != 0) {
            throw new CommandException("lnet:" + name + " failed\n" + reply.err());
        }
        return null;
    }

    /** The shell asks every command, so this one answers only for its own name and lines. */
    @Override
    public int complete(Session session, CommandLine line, List<String> candidates) {
        String typed = line.getCursorArgument() == null
                ? ""
                : line.getCursorArgument().substring(0, line.getArgumentPosition());
        String fullName = "lnet:" + name;
        if (line.getCursorArgumentIndex() == 0) {
            if (fullName.startsWith(typed)) {
                candidates.add(fullName);
            }
        } else if (List.of(name, fullName).contains(line.getArguments()[0])) {
            List<String> words = new ArrayList<>(List.of("complete", "--", name));
            words.addAll(List.of(line.getArguments()).subList(1, line.getCursorArgumentIndex()));
            words.add(typed);
            lnetctl.run(words, new ShellConsole(session, null)).out().lines().forEach(candidates::add);
        }
        return candidates.isEmpty() ? -1 : line.getBufferPosition() - typed.length();
    }
}
