package io.lnet.lnetctl.command;

import static io.lnet.internal.config.UdspRule.MAX_RULES;

import io.lnet.api.Errno;
import io.lnet.api.NidPattern;
import io.lnet.internal.config.UdspRule;
import io.lnet.lnetctl.report.SelectionReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "udsp", description = "User-defined selection rules.")
record UdspCommands(Invocation invocation) {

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
        invocation.printUnlessEmpty(
                Layout.CLASSIC, new Block().put("udsp", only == null ? rules : List.of(rules.get(only))));
    }

    @Command(
            name = "add",
            description = "Add a rule: --src or --dst with --priority, --src with --dst, or --dst with --rte.",
            footer = {"", "Example:", "  lnetctl udsp add --src o2ib --priority 0"})
    void add(
            @Option(
                            names = {"-s", "--src"},
                            paramLabel = "PATTERN",
                            description = "Local nets or NIDs, such as o2ib or 10.0.*.*@tcp.")
                    @Nullable
                    NidPattern src,
            @Option(
                            names = {"-d", "--dst"},
                            paramLabel = "PATTERN",
                            description = "Peers' nets or NIDs.")
                    @Nullable
                    NidPattern dst,
            @Option(
                            names = {"-r", "--rte"},
                            paramLabel = "PATTERN",
                            description = "Gateways' NIDs.")
                    @Nullable
                    NidPattern rte,
            @Option(
                            names = {"-p", "--priority"},
                            paramLabel = "N",
                            description = "Lower wins, from 0.")
                    @Nullable
                    Integer priority,
            @Option(
                            names = {"-i", "--idx"},
                            paramLabel = "N",
                            description = "Its place, from 0; by default the last.")
                    @Nullable
                    Integer index) {
        Long rank =
                priority == null ? null : Long.valueOf(Arguments.within("--priority", priority, 0, Integer.MAX_VALUE));
        UdspRule rule = UdspRule.of(src, dst, rte, rank)
                .orElseThrow(() -> new CommandFailure(
                        Errno.EINVAL,
                        rank == null
                                ? "give --priority, or --dst with either --src or --rte"
                                : "--priority goes with either --src or --dst"));
        int place = index == null ? MAX_RULES : Arguments.within("--idx", index, 0, Integer.MAX_VALUE);
        edit(rules -> {
            // As in Lustre, a rule that matches the same NIs as an older one takes over from it.
            int twin = rules.stream().map(UdspRule::withoutPriority).toList().indexOf(rule.withoutPriority());
            if (twin >= 0) {
                rules.remove(twin);
            }
            Arguments.require(rules.size() < MAX_RULES, "there are " + MAX_RULES + " rules, which is the limit");
            rules.add(twin >= 0 && index == null ? twin : Math.min(place, rules.size()), rule);
        });
    }

    @Command(name = "del", description = "Remove one rule, or all.")
    void del(
            @Option(
                            names = {"-i", "--idx"},
                            paramLabel = "N",
                            description = "The rule at this place, from 0.")
                    @Nullable
                    Integer index,
            @Option(
                            names = {"-a", "--all"},
                            description = "Every rule.")
                    boolean all) {
        Arguments.require(all == (index == null), "give --idx or --all");
        edit(rules -> {
            if (index == null) {
                rules.clear();
            } else if (index >= 0 && index < rules.size()) {
                rules.remove(index.intValue());
            } else {
                throw new CommandFailure(Errno.ENOENT, "no rule has idx " + index);
            }
        });
    }

    private void edit(Consumer<List<UdspRule>> change) {
        invocation.update(config -> {
            List<UdspRule> rules = new ArrayList<>(config.selection().udsp());
            change.accept(rules);
            return config.withSelection(config.selection().withUdsp(rules.toArray(UdspRule[]::new)));
        });
    }
}
