package io.lnet.lnetctl;

import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.Reply;
import java.util.ArrayList;
import java.util.List;

/** Runs the commands that change the host in the lnetctl process, whose user may have rights that the router lacks. */
final class HostSetup {
    private static final String ROUTING = "setup-mrrouting";

    /** Runs a command in the router. */
    interface RouterCall {
        Reply run(List<String> arguments) throws InterruptedException;
    }

    private HostSetup() {}

    static boolean isMeant(List<String> arguments) {
        return commandOf(arguments).startsWith("setup-");
    }

    static Reply run(List<String> arguments, Console console, RouterCall router) throws InterruptedException {
        List<String> options = arguments.stream()
                .filter(word -> !word.equals(commandOf(arguments)) && !isJson(word))
                .toList();
        boolean isRouting = commandOf(arguments).startsWith("setup-m") && ROUTING.startsWith(commandOf(arguments));
        if (isRouting && options.stream().anyMatch(word -> word.startsWith("--l"))) {
            return router.run(arguments);
        }
        if (!isRouting || !options.isEmpty()) {
            return Offline.run(arguments, console);
        }
        List<String> words = new ArrayList<>(arguments);
        words.add("--list");
        Reply listed = router.run(words);
        if (listed.status() != 0 || listed.out().isEmpty()) {
            return listed;
        }
        words.set(
                words.size() - 1,
                "--address=" + String.join(",", listed.out().lines().toList()));
        Reply done = Offline.run(words, console);
        return new Reply(done.status(), done.out(), listed.err() + done.err());
    }

    private static String commandOf(List<String> arguments) {
        for (String word : arguments) {
            if (!isJson(word)) {
                return word;
            }
        }
        return "";
    }

    private static boolean isJson(String word) {
        return word.startsWith("--j");
    }
}
