package io.lnet.lnetctl;

import io.lnet.lnetctl.client.Client;
import io.lnet.lnetctl.client.JarArgument;
import io.lnet.lnetctl.client.ProcessConsole;
import io.lnet.lnetctl.client.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * The lnetctl process. It sends its arguments to the router in the directory {@code lnet.data}, and relays the outcome.
 * The property {@code lnet.terminal} says whether standard input and output are a terminal.
 */
public final class Main {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        List<String> arguments = List.of(args);
        ProcessConsole console = new ProcessConsole(arguments, Boolean.getBoolean("lnet.terminal"));
        Reply reply;
        try (console) {
            reply = run(arguments, console);
        }
        int status = reply.status();
        try {
            console.print(reply.out(), reply.err());
        } catch (IOException e) {
            // Output that was cut short, say by a full disk, must not pass for a whole one.
            status = Math.max(status, 1);
        }
        // Halt skips exit's logging.
        Runtime.getRuntime().halt(status);
    }

    private static Reply run(List<String> arguments, ProcessConsole console) throws InterruptedException {
        // This release's parser must judge the file, even if an older router is running.
        if (arguments.size() > 1 && "config".startsWith(arguments.get(0)) && "check".startsWith(arguments.get(1))) {
            return Offline.run(arguments, console);
        }
        if (HostSetup.isMeant(arguments)) {
            return HostSetup.run(arguments, console, words -> callRouter(words, console));
        }
        Reply reply = callRouter(arguments, console);
        return reply.status() == Reply.UNREACHED && (wantsHelp(arguments) || listsTunables(arguments))
                ? Offline.run(arguments, console)
                : reply;
    }

    private static Reply callRouter(List<String> arguments, ProcessConsole console) throws InterruptedException {
        String directory = System.getProperty("lnet.data");
        return directory == null
                ? Reply.failure("no instance directory is given; run java with -Dlnet.data=DIR")
                : Client.call(directory, JarArgument.absolute(arguments), console, PATIENCE);
    }

    private static boolean listsTunables(List<String> arguments) {
        return arguments.size() > 1 && "lnd".startsWith(arguments.get(0)) && "tunables".startsWith(arguments.get(1));
    }

    private static boolean wantsHelp(List<String> arguments) {
        return arguments.isEmpty()
                || List.of("help", "complete").contains(arguments.getFirst())
                || List.of("help", "--help", "-h").contains(arguments.getLast());
    }
}
