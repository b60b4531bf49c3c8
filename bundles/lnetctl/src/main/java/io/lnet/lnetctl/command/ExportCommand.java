package io.lnet.lnetctl.command;

import io.lnet.lnetctl.client.Console;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Print the configuration with its state and counters. 'import' and lnet-router read it.")
final class ExportCommand implements Runnable {
    @Option(
            names = {"-b", "--backup"},
            description = "Only the configuration, without discovered peers.")
    boolean backup;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "A file to replace, in place of standard output.")
    String file = Console.STANDARD_INPUT;

    private final Invocation invocation;

    ExportCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Arguments.require(!backup || !invocation.isJson(), "a backup is YAML, so --backup goes without --json");
        ConfigFiles files = new ConfigFiles(invocation);
        files.write(file, backup ? files.format().write(invocation.config()) : everything());
    }

    private String everything() {
        Shows shows = new Shows(invocation);
        return shows.join(
                List.of(shows.nets(List.of(), 2), shows.routes(route -> true, true), shows.peers(List.of(), 3)),
                List.of(shows.routing(), shows.global(), shows.udsp(), shows.rules()));
    }
}
