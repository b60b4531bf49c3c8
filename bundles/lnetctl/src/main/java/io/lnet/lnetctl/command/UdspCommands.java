package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.lnetctl.report.SelectionReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "udsp", description = "User-defined selection rules.")
final class UdspCommands {
    private final Invocation invocation;

    UdspCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Command(name = "show", description = "Show the rules, in order.")
    void show(
            @Option(
                            names = {"-i", "--idx"},
                            paramLabel = "N",
                            description = "Only the rule at this place, from 0.")
                    @Nullable
                    Integer only) {
        List<Block> rules =
                SelectionReport.rules(invocation.router().selection().udsp());
        if (only != null && (only < 0 || only >= rules.size())) {
            throw new CommandFailure(Errno.ENOENT, "no rule has idx " + only);
        }
        invocation.print(Layout.CLASSIC, new Block().put("udsp", only == null ? rules : List.of(rules.get(only))));
    }
}
