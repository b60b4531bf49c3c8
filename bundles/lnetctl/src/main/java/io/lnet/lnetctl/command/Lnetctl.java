package io.lnet.lnetctl.command;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.admin.Administration;
import io.lnet.api.config.RouterConfig;
import io.lnet.lnetctl.client.Reply;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Runs command lines on a router. Any thread but an event loop may call, and several at once. */
public final class Lnetctl {
    private final Administration router;
    private final RouterConfig config;
    private volatile @Nullable LndServices lnds;

    @Command(
            name = "lnetctl",
            description = "Shows the state of a running LNet router, with the commands and YAML of Lustre's lnetctl.",
            footer = {
                "",
                "Commands and options may be cut to any unique prefix.",
                "LNET_DATA names the router's instance directory.",
                "",
                "Examples:",
                "  lnetctl net show -v",
                "  lnetctl peer show --nid 10.0.0.7@o2ib -v 2",
                "  lnetctl ping 10.0.0.7@o2ib"
            })
    static final class Root {
        @Option(
                names = {"-h", "--help"},
                usageHelp = true,
                scope = ScopeType.INHERIT,
                description = "Show this help.")
        boolean help;
    }

    public Lnetctl(Administration router, RouterConfig config) {
        this.router = router;
        this.config = config;
    }

    public Lnetctl withLnds(LndServices services) {
        lnds = services;
        return this;
    }

    public Reply run(List<String> arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Invocation invocation = new Invocation(router, config, new PrintWriter(out));
        int status = new CommandLine(new Root())
                .addSubcommand(new NetCommands(invocation))
                .addSubcommand(new PeerCommands(invocation))
                .addSubcommand(new RouteCommands(invocation))
                .addSubcommand(new RoutingCommands(invocation))
                .addSubcommand(new GlobalCommands(invocation))
                .addSubcommand(new StatsCommands(invocation))
                .addSubcommand(new PolicyCommands(invocation))
                .addSubcommand(new UdspCommands(invocation))
                .addSubcommand(new LndCommands(invocation, lnds))
                .addSubcommand(new PingCommand(invocation))
                .registerConverter(NetId.class, converter(NetId::parse))
                .registerConverter(Nid.class, converter(Nid::parse))
                // Otherwise an argument such as @tcp would name a file for the router to read.
                .setExpandAtFiles(false)
                .setAbbreviatedOptionsAllowed(true)
                .setAbbreviatedSubcommandsAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF))
                .setOut(invocation.out())
                .setErr(new PrintWriter(err))
                .setExecutionStrategy(Lnetctl::execute)
                .setParameterExceptionHandler((e, ignored) -> Failures.ofUsage(e))
                .setExecutionExceptionHandler((e, command, ignored) -> Failures.ofExecution(e, command))
                .execute(withHelpAsOption(arguments));
        return new Reply(status, out.toString(), err.toString());
    }

    /** Lustre's {@code help net show} is {@code net show --help}. */
    private static String[] withHelpAsOption(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        if (!words.isEmpty() && words.getFirst().equals("help")) {
            words.removeFirst();
            words.add("--help");
        }
        return words.toArray(String[]::new);
    }

    /** A command that lacks its subcommand lists those that it has. */
    private static int execute(ParseResult parsed) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        CommandLine last = parsed.asCommandLineList().getLast();
        if (!last.getSubcommands().isEmpty()) {
            last.usage(last.getErr());
            return Failures.STATUS;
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
