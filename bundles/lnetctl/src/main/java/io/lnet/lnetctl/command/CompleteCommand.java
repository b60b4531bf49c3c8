package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.observe.EventHistory;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.selftest.BulkCheck;
import io.lnet.lnetctl.report.TrafficOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

@Command(
        name = "complete",
        hidden = true,
        description = "List what the last word could become, for a shell's completion.")
final class CompleteCommand implements Runnable {
    @Parameters(arity = "1..*", paramLabel = "WORD", description = "The arguments so far, after --.")
    List<String> words = new ArrayList<>();

    private final Invocation invocation;
    private final Function<String, CommandLine> commands;

    /** The function gives the commands that a first word can mean. */
    CompleteCommand(Invocation invocation, Function<String, CommandLine> commands) {
        this.invocation = invocation;
        this.commands = commands;
    }

    @Override
    public void run() {
        CommandSpec command = commands.apply(words.getFirst()).getCommandSpec();
        for (String word : words.subList(0, words.size() - 1)) {
            List<String> names = Arguments.matches(word, command.subcommands().keySet());
            if (names.size() == 1) {
                command = Objects.requireNonNull(command.subcommands().get(names.getFirst()))
                        .getCommandSpec();
            }
        }
        candidates(command)
                .filter(word -> word.startsWith(words.getLast()))
                .distinct()
                .sorted()
                .forEach(invocation.out()::println);
    }

    private Stream<String> candidates(CommandSpec command) {
        List<String> previous = Arguments.matches(
                words.size() > 1 ? words.get(words.size() - 2) : "",
                command.optionsMap().keySet());
        OptionSpec option =
                previous.size() == 1 && words.size() > 1 ? command.optionsMap().get(previous.getFirst()) : null;
        if (option != null && option.arity().min() > 0) {
            return values(option.paramLabel(), command);
        }
        if (words.getLast().startsWith("-")) {
            return command.optionsMap().keySet().stream().filter(name -> name.startsWith("--"));
        }
        return Stream.concat(
                visibleSubcommands(command),
                command.positionalParameters().stream().flatMap(parameter -> values(parameter.paramLabel(), command)));
    }

    static Stream<String> visibleSubcommands(CommandSpec command) {
        return command.subcommands().values().stream()
                .filter(each -> !each.getCommandSpec().usageMessage().hidden())
                .map(CommandLine::getCommandName);
    }

    /** The router's own nets and NIDs, or none if it is not running. */
    private Stream<String> values(String label, CommandSpec command) {
        try {
            return switch (label) {
                case "NET" ->
                    Stream.concat(
                                    invocation.config().nis().stream().map(NiConfig::net),
                                    invocation.config().routes().stream().map(RouteConfig::net))
                            .map(NetId::toString);
                case "NID" ->
                    command.qualifiedName().startsWith("lnetctl net ")
                            ? invocation.localNids().stream().map(Nid::toString)
                            : invocation.peerNis().stream().map(ni -> ni.nid().toString());
                case "KEY=VALUE" ->
                    invocation.service(ConfigFormat.class).lnds().stream()
                            .flatMap(lnd -> lnd.tunables().stream())
                            .map(tunable -> tunable.key() + "=");
                case "GROUPING" -> TrafficOptions.namesOf(Grouping.values());
                case "KIND" -> TrafficOptions.namesOf(EventHistory.Kind.values());
                case "ORDER" -> TrafficOptions.namesOf(TrafficOrder.values());
                case "CHECK" ->
                    Stream.of(BulkCheck.values()).map(check -> check.name().toLowerCase(Locale.ROOT));
                default -> Stream.empty();
            };
        } catch (CommandFailure noRouter) {
            return Stream.empty();
        }
    }
}
