package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.Difference;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.client.LocalFiles;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "config", description = "Check, compare, apply and save whole configurations.")
record ConfigCommands(Invocation invocation) {
    private static final String FILES =
            "Files of any dialect, or - for standard input; by default those that the router started with.";
    private static final Pattern MODULE_OPTIONS = Pattern.compile("(?im)^\\W*options\\s");

    @Command(name = "check", description = "Check files, and count what they configure. No router need be running.")
    void check(
            @Parameters(
                            arity = "1..*",
                            paramLabel = "FILE",
                            description = "Files of any dialect, or - for standard input.")
                    List<String> names) {
        RouterConfig config = files().parse(names);
        Block counts = new Block()
                .put("local NIs", config.nis().size())
                .put("routes", config.routes().size())
                .put("peers", config.peers().size())
                .put("routing", config.routing() ? 1 : 0);
        invocation.print(Layout.CLASSIC, new Block().put("valid", counts));
    }

    @Command(name = "diff", description = "Show what 'config apply' would change.")
    void diff(@Parameters(arity = "0..*", paramLabel = "FILE", description = FILES) @Nullable List<String> names) {
        print(changesTo(files().parse(names)));
    }

    @Command(
            name = "apply",
            description = "Make the router's configuration that of the files, all or nothing, and show what changed.")
    void apply(
            @Option(names = "--allow-pending", description = "Give up a working NI even for one that cannot start yet.")
                    boolean allowPending,
            @Parameters(arity = "0..*", paramLabel = "FILE", description = FILES) @Nullable List<String> names) {
        RouterConfig wanted = files().parse(names);
        List<Block> changes = changesTo(wanted);
        UnaryOperator<RouterConfig> replacement = config -> {
            // An empty file or a failed pipe must not take a router off every net.
            Arguments.require(
                    !wanted.nis().isEmpty() || config.nis().isEmpty(),
                    "the files name no local NI; 'net del' removes nets");
            return wanted;
        };
        invocation.change(
                router -> allowPending ? router.updateAllowingPending(replacement) : router.update(replacement));
        print(changes);
        warnOfPendingNis(invocation);
        DrainCommand.warnIfDrained(invocation);
    }

    @Command(
            name = "save",
            description = "Replace a file with the configuration in force, in one step. Its comments are lost.")
    void save(
            @Parameters(
                            arity = "0..1",
                            paramLabel = "FILE",
                            description = "By default the file that the router started with.")
                    @Nullable
                    String name) {
        RouterConfig config = invocation.config();
        String text = files().format().write(config);
        // No LND has judged a pending NI's tunables, and a file that is refused would stop the next start.
        files().format().parse(List.of(new ConfigSource("the configuration to save", text)));
        if (name == null) {
            saveStartupFile(text);
        } else {
            files().write(name, text);
        }
        if (!config.routing()) {
            invocation.warn("routing is off, and is saved as off");
        }
    }

    static void warnOfPendingNis(Invocation invocation) {
        invocation.ask(Administration::nis).stream()
                .filter(ni -> ni.state() == NiStatus.State.PENDING)
                .forEach(ni -> invocation.warn(ni.config().label() + " is pending: " + ni.reason()));
    }

    /** The user did not name this file, so the router writes it with its own rights. */
    private void saveStartupFile(String text) {
        List<String> started = files().startupFiles();
        String file = started.getFirst();
        Arguments.require(started.size() == 1, "the router started with " + started.size() + " files, so name one");
        try {
            Arguments.require(
                    Files.notExists(Path.of(file))
                            || !MODULE_OPTIONS
                                    .matcher(files().format().read(file).text())
                                    .find(),
                    file + " holds module options, so name another file");
            LocalFiles.write(file, text);
        } catch (IOException e) {
            throw new CommandFailure(
                    Errno.EIO,
                    "the router " + e.getMessage() + ". Name the file, and lnetctl writes it with your rights.");
        }
    }

    private List<Block> changesTo(RouterConfig wanted) {
        RouterConfig current = invocation.config();
        return Difference.between(
                        invocation.change(router -> router.inEffect(current)),
                        invocation.change(router -> router.inEffect(wanted)))
                .stream()
                .map(each -> new Block()
                        .put(each.verb(), each.thing())
                        .put("from", words(each.from()))
                        .put("to", words(each.to())))
                .toList();
    }

    private static Block words(Map<String, String> settings) {
        Block block = new Block();
        settings.forEach(block::putWord);
        return block;
    }

    private void print(List<Block> changes) {
        invocation.print(Layout.CLASSIC, new Block().put("changes", changes));
    }

    private ConfigFiles files() {
        return new ConfigFiles(invocation);
    }
}
