package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NidPattern;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.Management;
import io.lnet.lnetctl.report.FaultReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fault", description = "Drop or delay messages on purpose, to rehearse failures.")
record FaultCommands(Invocation invocation) implements Group {
    private static final int MAX_PORTAL = 63;
    private static final int MAX_SECONDS = 86_400;

    @Override
    public List<Object> members() {
        return List.of(new Drop(invocation), new Delay(invocation));
    }

    /** Which messages a new rule hits. */
    static final class Match {
        @Option(
                names = {"-s", "--source"},
                required = true,
                paramLabel = "NID",
                description = "Their source: a NID, a net, or a pattern such as *@tcp.")
        String source = "";

        @Option(
                names = {"-d", "--dest"},
                required = true,
                paramLabel = "NID",
                description = "Their destination, likewise.")
        String destination = "";

        @Option(
                names = {"-r", "--rate"},
                paramLabel = "N",
                description = "The first of every N of them.")
        int rate;

        @Option(
                names = {"-i", "--interval"},
                paramLabel = "SECONDS",
                description = "One in each such time, in place of --rate.")
        int interval;

        @Option(
                names = {"-p", "--portal"},
                split = ",",
                paramLabel = "N",
                description = "Only PUTs and GETs on these portals.")
        List<Integer> portals = new ArrayList<>();

        @Option(
                names = {"-m", "--message"},
                split = ",",
                paramLabel = "TYPE",
                description = "Only PUT, GET, ACK or REPLY.")
        List<String> types = new ArrayList<>();

        FaultRule rule(FaultRule.Kind kind, int latency, Set<HealthStatus> errors) {
            portals.forEach(portal -> Arguments.within("--portal", portal, 0, MAX_PORTAL));
            return new FaultRule(
                    kind,
                    NidPattern.parse(source),
                    NidPattern.parse(destination),
                    Set.copyOf(portals),
                    types.stream()
                            .map(type -> Arguments.oneOf(type, EnumSet.allOf(MessageType.class)))
                            .collect(Collectors.toSet()),
                    rate,
                    Duration.ofSeconds(Arguments.within("--interval", interval, 0, MAX_SECONDS)),
                    Duration.ofSeconds(latency),
                    errors);
        }
    }

    /** The commands that both kinds of rule have. */
    abstract static class Rules {
        final Invocation invocation;
        private final FaultRule.Kind kind;

        Rules(Invocation invocation, FaultRule.Kind kind) {
            this.invocation = invocation;
            this.kind = kind;
        }

        @Command(name = "del", description = "Remove the rules with this source and destination, or all.")
        void del(
                @Option(
                                names = {"-s", "--source"},
                                paramLabel = "NID",
                                description = "As 'show' prints it.")
                        @Nullable
                        NidPattern source,
                @Option(
                                names = {"-d", "--dest"},
                                paramLabel = "NID",
                                description = "As 'show' prints it.")
                        @Nullable
                        NidPattern destination,
                @Option(
                                names = {"-a", "--all"},
                                description = "Every rule.")
                        boolean all) {
            Arguments.require(all == (source == null && destination == null), "give --source and --dest, or --all");
            int removed = invocation.manage(router -> router.removeFaults(rule -> rule.kind() == kind
                    && (source == null || source.equals(rule.source()))
                    && (destination == null || destination.equals(rule.destination()))));
            if (removed == 0 && !all) {
                throw new CommandFailure(Errno.ENOENT, "no rule has that source and destination");
            }
        }

        @Command(name = "show", description = "Show the rules, and how many messages each has matched and hit.")
        void show() {
            List<Block> rules = invocation.manage(Management::faults).stream()
                    .filter(status -> status.rule().kind() == kind)
                    .map(FaultReport::rule)
                    .toList();
            invocation.print(Layout.WIDE, new Block().put("fault", rules));
        }

        @Command(name = "reset", description = "Zero the rules' counters.")
        void reset() {
            invocation.manage(router -> router.resetFaults(kind));
        }
    }

    @Command(name = "drop", description = "Rules that drop messages.")
    static final class Drop extends Rules {
        private static final Set<HealthStatus> ERRORS =
                EnumSet.complementOf(EnumSet.of(HealthStatus.OK, HealthStatus.NONE));

        Drop(Invocation invocation) {
            super(invocation, FaultRule.Kind.DROP);
        }

        @Command(
                name = "add",
                description = "Add a rule, until the router restarts.",
                footer = {"", "Example:", "  lnetctl fault drop add -s '*@tcp' -d '*@o2ib' -r 1000"})
        void add(
                @Mixin Match match,
                @Option(
                                names = {"-e", "--health_error"},
                                split = ",",
                                paramLabel = "STATUS",
                                description =
                                        "Fail sends with this status, such as remote_timeout; random takes each in turn.")
                        @Nullable
                        List<String> words) {
            Set<HealthStatus> errors = EnumSet.noneOf(HealthStatus.class);
            for (String word : words == null ? List.<String>of() : words) {
                errors.addAll(word.equals("random") ? ERRORS : Set.of(Arguments.oneOf(word, ERRORS)));
            }
            invocation.manage(router -> router.addFault(match.rule(FaultRule.Kind.DROP, 0, errors)));
        }
    }

    @Command(name = "delay", description = "Rules that delay messages.")
    static final class Delay extends Rules {
        Delay(Invocation invocation) {
            super(invocation, FaultRule.Kind.DELAY);
        }

        @Command(name = "add", description = "Add a rule, until the router restarts.")
        void add(
                @Mixin Match match,
                @Option(
                                names = {"-l", "--latency"},
                                required = true,
                                paramLabel = "SECONDS",
                                description = "How long a message is held.")
                        int latency) {
            Arguments.within("--latency", latency, 1, MAX_SECONDS);
            invocation.manage(router -> router.addFault(match.rule(FaultRule.Kind.DELAY, latency, Set.of())));
        }
    }
}
