package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.internal.config.ConfigChange;
import io.lnet.internal.config.ConfigSource;
import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.yaml.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Add what a file lists to the configuration, all or nothing; or remove it, or show it.")
final class ImportCommand implements Runnable {
    @Option(
            names = {"-a", "--add"},
            description = "Add it, in place of what is there already (the default).")
    boolean add;

    @Option(
            names = {"-d", "--del"},
            description = "Remove it.")
    boolean delete;

    @Option(
            names = {"-s", "--show"},
            description = "Show the present state of the blocks, nets, routes and peers that it names.")
    boolean show;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "By default standard input.")
    String file = Console.STANDARD_INPUT;

    private final Invocation invocation;

    ImportCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Arguments.require(
                Stream.of(add, delete, show).filter(given -> given).count() <= 1,
                "give one of --add, --del and --show");
        ConfigFiles files = new ConfigFiles(invocation);
        ConfigSource source = files.read(file);
        if (show) {
            show(source.text());
            return;
        }
        ConfigChange change =
                delete ? files.format().deletion(source) : files.format().addition(source);
        invocation.update(change.edit());
        change.warnings().forEach(invocation::warn);
        ConfigCommands.warnOfPendingNis(invocation);
        DrainCommand.warnIfDrained(invocation);
    }

    /** Such a file need not be a configuration: a bare {@code net:} asks for every net. */
    private void show(String text) {
        Shows shows = new Shows(invocation);
        List<Block> wide = new ArrayList<>();
        List<Block> classic = new ArrayList<>();
        if (hasBlock(text, "net")) {
            wide.add(shows.nets(values(text, "net type").map(NetId::parse).toList(), 1));
        }
        if (hasBlock(text, "route")) {
            List<NetId> nets = values(text, "net").map(NetId::parse).toList();
            wide.add(shows.routes(route -> nets.isEmpty() || nets.contains(route.net()), true));
        }
        if (hasBlock(text, "peer")) {
            wide.add(shows.peers(values(text, "primary nid").map(Nid::parse).toList(), 1));
        }
        Map<String, Supplier<Block>> whole = new TreeMap<>(Map.of(
                "routing|buffers",
                shows::routing,
                "global",
                shows::global,
                "udsp",
                shows::udsp,
                "limit|access",
                shows::rules,
                "statistics",
                shows::statistics));
        whole.forEach((names, document) -> {
            if (hasBlock(text, names)) {
                classic.add(document.get());
            }
        });
        Arguments.require(wide.size() + classic.size() > 0, file + " has no block to show, such as net or route");
        invocation.out().print(shows.join(wide, classic));
    }

    private static boolean hasBlock(String text, String names) {
        return Pattern.compile("(?im)^(?:" + names + "):").matcher(text).find();
    }

    private static Stream<String> values(String text, String key) {
        return Pattern.compile("(?im)^[ -]++" + key + ": ++[\"']?([\\w.@]+)")
                .matcher(text)
                .results()
                .map(found -> found.group(1));
    }
}
