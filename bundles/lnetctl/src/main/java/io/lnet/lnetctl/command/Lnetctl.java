package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Runs command lines on a router. Any thread but an event loop may call, and several at once. */
public final class Lnetctl {
    /** The last words of the commands that change nothing. Every other one is for administrators. */
    private static final Set<String> VIEWS = Set.of(
            "show",
            "list",
            "explain",
            "recovery",
            "export",
            "diff",
            "top",
            "routerstat",
            "complete",
            "doctor",
            "events",
            "version",
            "list_nids",
            "which_nid",
            "show_route",
            "get_param");

    /** Those of the rest that change nothing either, and are run too often to be worth a place in the history. */
    private static final Set<String> UNRECORDED = Set.of("ping", "check");

    /** The first words of the commands that print no YAML. */
    private static final Set<String> WITHOUT_JSON = Set.of("top", "routerstat", "lctl", "capture");

    private static final String JSON = "--json";

    private final Services services;

    @Command(
            name = "lnetctl",
            description = "Shows and changes a running LNet router, with the commands and YAML of Lustre's lnetctl.",
            footer = {
                "",
                "Commands and options may be cut to any unique prefix.",
                "LNET_DATA names the router's instance directory.",
                "",
                "Examples:",
                "  lnetctl net show -v",
                "  lnetctl peer show --nid 10.0.0.7@o2ib -v 2",
                "  lnetctl net add --net o2ib --if ib1",
                "  lnetctl config diff /etc/lnet.conf",
                "  lnetctl drain --wait"
            })
    static final class Root {
        @Option(
                names = {"-h", "--help"},
                usageHelp = true,
                scope = ScopeType.INHERIT,
                description = "Show this help.")
        boolean help;

        // The launcher answers it, since that needs no router.
        @Option(names = "--version", description = "Show the version.")
        boolean unusedVersion;
    }

    public Lnetctl(Services services) {
        this.services = services;
    }

    public Reply run(List<String> arguments, Console console) {
        Invocation invocation = new Invocation(services, console, arguments.contains(JSON));
        String[] words = forPicocli(arguments);
        return invocation.reply(
                commandLine(invocation, words.length == 0 ? "" : words[0]).execute(words));
    }

    /** The manual pages of the commands, by file name. The program has that name in them. */
    public static Map<String, String> manualPages(String program, String version, Console console) {
        Lnetctl lnetctl = new Lnetctl(Services.of());
        return new ManualPages(program, version)
                .of(lnetctl.commandLine(new Invocation(lnetctl.services, console, false), "")
                        .getCommandSpec());
    }

    /** The first words of the commands, each with a line on what it does. */
    public Map<String, String> summaries(Console console) {
        Map<String, String> summaries = new LinkedHashMap<>();
        commands(new Invocation(services, console, false)).values().stream()
                .map(Lnetctl::annotationOf)
                .filter(command -> !command.hidden())
                .forEach(command -> summaries.put(command.name(), command.description()[0]));
        return summaries;
    }

    private Map<String, Object> commands(Invocation invocation) {
        Map<String, Object> byName = new LinkedHashMap<>();
        List.of(
                        new NetCommands(invocation),
                        new PeerCommands(invocation),
                        new RouteCommands(invocation),
                        new RoutingCommands(invocation),
                        new GlobalCommands(invocation),
                        new SetCommands(invocation),
                        new StatsCommands(invocation),
                        new TopCommand(invocation),
                        new TrafficCommands(invocation),
                        new DoctorCommand(invocation, words -> run(words, invocation.console())),
                        new EventsCommand(invocation),
                        new CaptureCommand(invocation),
                        new LimitCommands(invocation),
                        new AccessCommands(invocation),
                        new RouterstatCommand(invocation),
                        new PingCommand(invocation),
                        new DiscoverCommand(invocation),
                        new SelftestCommands(invocation),
                        new PolicyCommands(invocation),
                        new UdspCommands(invocation),
                        new LndCommands(invocation),
                        new DrainCommand(invocation),
                        new ConfigCommands(invocation),
                        new ImportCommand(invocation),
                        new ExportCommand(invocation),
                        new FaultCommands(invocation),
                        new DebugCommands(invocation),
                        new LnetCommands(invocation),
                        new LctlCommands(invocation),
                        new VersionCommand(invocation),
                        new SetupRoutingCommand(invocation),
                        new SetupSysctlCommand(invocation),
                        new CompleteCommand(invocation, word -> commandLine(invocation, word)))
                .forEach(command -> byName.put(annotationOf(command).name(), command));
        return byName;
    }

    private static Command annotationOf(Object command) {
        return Objects.requireNonNull(command.getClass().getAnnotation(Command.class));
    }

    private static void attach(CommandLine parent, Object command) {
        CommandLine child = new CommandLine(command);
        parent.addSubcommand(child);
        if (command instanceof Group group) {
            group.members().forEach(member -> attach(child, member));
        }
    }

    /** A command that has no JSON takes the option too, so that it can say so. */
    private static void addJsonOption(CommandLine command, boolean offered) {
        command.getCommandSpec()
                .addOption(OptionSpec.builder(JSON)
                        .type(boolean.class)
                        .hidden(!offered)
                        .description("Print JSON in place of YAML.")
                        .build());
        command.getSubcommands().values().stream()
                .distinct()
                .forEach(each -> addJsonOption(each, offered && !WITHOUT_JSON.contains(each.getCommandName())));
    }

    /** Reading the annotations of every command takes longer than a show, so only those that the word can mean are read. */
    private CommandLine commandLine(Invocation invocation, String firstWord) {
        Map<String, Object> commands = commands(invocation);
        List<String> meant = Arguments.matches(firstWord, commands.keySet());
        CommandLine line = new CommandLine(new Root());
        commands.forEach((name, command) -> {
            if (meant.isEmpty() || meant.contains(name)) {
                attach(line, command);
            }
        });
        addJsonOption(line, true);
        Failures failures = new Failures(invocation);
        return line.registerConverter(NidPattern.class, converter(NidPattern::parse))
                .registerConverter(NetId.class, converter(NetId::parse))
                .registerConverter(Nid.class, converter(Nid::parse))
                // Otherwise an argument such as @tcp would name a file for the router to read.
                .setExpandAtFiles(false)
                .setAbbreviatedOptionsAllowed(true)
                .setAbbreviatedSubcommandsAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF))
                .setOut(invocation.out())
                .setErr(invocation.err())
                .setExecutionStrategy(parsed -> {
                    invocation.useJson(parsed.asCommandLineList().stream()
                            .anyMatch(each -> each.getParseResult().hasMatchedOption(JSON)));
                    return execute(parsed, invocation);
                })
                .setParameterExceptionHandler((e, ignored) -> failures.ofUsage(e))
                .setExecutionExceptionHandler((e, command, ignored) -> failures.ofExecution(e, command));
    }

    /** Lustre's {@code help net show} and {@code net help} are {@code net show --help}. */
    private static String[] forPicocli(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        if (!words.isEmpty() && words.getFirst().equals("help")) {
            words.removeFirst();
            words.add("--help");
        } else if (words.size() == 2 && words.getLast().equals("help")) {
            words.set(1, "--help");
        }
        // Picocli takes a lone dash for the prefix of an option, and fails on it.
        if (words.contains(Console.STANDARD_INPUT) && !words.contains("--")) {
            words.add(words.indexOf(Console.STANDARD_INPUT), "--");
        }
        return words.toArray(String[]::new);
    }

    /** A command that lacks its subcommand lists those that it has. */
    private static int execute(ParseResult parsed, Invocation invocation) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        CommandLine last = parsed.asCommandLineList().getLast();
        if (!last.getSubcommands().isEmpty()) {
            last.usage(last.getErr());
            return Failures.STATUS;
        }
        if (!VIEWS.contains(last.getCommandName())) {
            try {
                invocation.requireAdministrator("'" + last.getCommandSpec().qualifiedName() + "'");
            } catch (CommandFailure refusal) {
                return new Failures(invocation).ofExecution(refusal, last);
            }
            if (!UNRECORDED.contains(last.getCommandName())) {
                // A job id is personal data, and the history goes into bug reports.
                invocation.record("lnetctl "
                        + String.join(" ", parsed.originalArgs()).replaceAll("--job?([ =]).*", "--job$1..."));
            }
        }
        return new RunLast().execute(parsed);
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }
}
