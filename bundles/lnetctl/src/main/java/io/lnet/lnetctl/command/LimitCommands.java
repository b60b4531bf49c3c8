package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NidPattern;
import io.lnet.internal.config.RateLimit;
import io.lnet.internal.config.TrafficRules;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "limit", description = "Pace NIDs to a byte rate, by delaying their requests.")
record LimitCommands(Invocation invocation) {
    @Command(name = "show", description = "Show the limits. Of those that match a NID, the first holds.")
    void show() {
        invocation.print(Layout.CLASSIC, document(invocation.config().rules()));
    }

    static Block document(TrafficRules rules) {
        return new Block()
                .put(
                        "limit",
                        rules.limits(),
                        limit -> new Block().put("nid", limit.nids().toString()).put("rate", limit.rate()));
    }

    @Command(
            name = "add",
            description = "Add a limit, or change its rate. The NIDs share it, for both directions together.",
            footer = {"", "Example:", "  lnetctl limit add --nid 10.0.0.7@tcp --rate 200M"})
    void add(
            @Option(
                            names = {"-n", "--nid"},
                            required = true,
                            paramLabel = "PATTERN",
                            description = "A NID, a net, or a pattern such as 10.0.[1-4].*@tcp.")
                    NidPattern nids,
            @Option(
                            names = {"-r", "--rate"},
                            required = true,
                            paramLabel = "RATE",
                            description = "Bytes a second, such as 500M or 2G.")
                    String rate) {
        TrafficRules added = new TrafficRules(List.of(RateLimit.of(nids, rate)), List.of());
        invocation.update(config -> config.withRules(config.rules().plus(added)));
    }

    @Command(name = "del", description = "Remove one limit, or all.")
    void del(
            @Option(
                            names = {"-n", "--nid"},
                            paramLabel = "PATTERN",
                            description = "As 'limit show' gives it.")
                    @Nullable
                    NidPattern nids,
            @Option(
                            names = {"-a", "--all"},
                            description = "Every limit.")
                    boolean all) {
        Arguments.require(all == (nids == null), "give --nid or --all");
        invocation.update(config -> {
            TrafficRules left =
                    config.rules().without(limit -> all || limit.nids().equals(nids), rule -> false);
            if (!all && left.equals(config.rules())) {
                throw new CommandFailure(Errno.ENOENT, "there is no limit for " + nids);
            }
            return config.withRules(left);
        });
    }
}
