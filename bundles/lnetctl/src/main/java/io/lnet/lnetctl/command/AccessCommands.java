package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NidPattern;
import io.lnet.internal.config.AccessRule;
import io.lnet.internal.config.TrafficRules;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "access", description = "Say which NIDs may reach which nets through this router.")
record AccessCommands(Invocation invocation) {
    /** The rules that a command names. */
    static final class Rules {
        @Option(
                names = {"-n", "--net"},
                paramLabel = "NET",
                description = "The net to be reached, or a pattern such as o2ib[1-3].")
        @Nullable
        NidPattern nets;

        @Option(
                names = "--allow",
                paramLabel = "PATTERN",
                description = "NIDs or a net that may. All others then may not. It can be repeated.")
        List<NidPattern> allowed = new ArrayList<>();

        @Option(
                names = "--deny",
                paramLabel = "PATTERN",
                description = "NIDs or a net that may not, whatever is allowed. It can be repeated.")
        List<NidPattern> denied = new ArrayList<>();

        List<AccessRule> named() {
            if (nets == null) {
                throw new CommandFailure(Errno.EINVAL, "give --net");
            }
            NidPattern reached = nets;
            return Stream.concat(
                            allowed.stream().map(nids -> new AccessRule(reached, true, nids)),
                            denied.stream().map(nids -> new AccessRule(reached, false, nids)))
                    .toList();
        }
    }

    @Command(name = "show", description = "Show the rules. A net that has none is open to all.")
    void show() {
        invocation.print(Layout.CLASSIC, document(invocation.config().rules()));
    }

    static Block document(TrafficRules rules) {
        return new Block()
                .put(
                        "access",
                        rules.access(),
                        rule -> new Block()
                                .put("net", rule.nets().toString())
                                .put(rule.verb(), rule.nids().toString()));
    }

    @Command(
            name = "add",
            description = "Add rules, all at once.",
            footer = {"", "Example:", "  lnetctl access add --net o2ib --allow '10.0.1.*@tcp' --allow tcp2"})
    void add(@Mixin Rules rules) {
        TrafficRules added = new TrafficRules(List.of(), rules.named());
        Arguments.require(!added.access().isEmpty(), "give --allow or --deny");
        invocation.update(config -> config.withRules(config.rules().plus(added)));
    }

    @Command(name = "del", description = "Remove rules. With only --net, remove all of that net's.")
    void del(@Mixin Rules rules) {
        List<AccessRule> named = rules.named();
        invocation.update(config -> {
            TrafficRules before = config.rules();
            TrafficRules left = before.without(
                    limit -> false, rule -> named.isEmpty() ? rule.nets().equals(rules.nets) : named.contains(rule));
            if (left.equals(before) || !before.access().containsAll(named)) {
                throw new CommandFailure(
                        Errno.ENOENT, "there is no such rule for " + rules.nets + "; see 'access show'");
            }
            return config.withRules(left);
        });
    }
}
