package io.lnet.lnetctl.command;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the commands' help as manual pages: one for the program, and one for each first word. */
record ManualPages(String program, String version) {
    Map<String, String> of(CommandSpec root) {
        Map<String, String> pages = new LinkedHashMap<>();
        StringBuilder index =
                new StringBuilder(head(program, root)).append(describe(root)).append(".SH COMMANDS\n");
        subcommandsOf(root).forEach(command -> {
            String name = program + "-" + command.name();
            index.append(item(name + "(8)", summaryOf(command)));
            pages.put(name + ".8", head(name, command) + sections(command) + ".SH SEE ALSO\n" + line(program + "(8)"));
        });
        pages.put(program + ".8", index + ".SH SEE ALSO\n" + line("lnet-router(8)"));
        return pages;
    }

    private String head(String name, CommandSpec command) {
        return ".TH %s 8 \"\" \"lnet-router %s\" \"LNet router\"\n.SH NAME\n%s \\- %s"
                .formatted(escape(name.toUpperCase(Locale.ROOT)), version, escape(name), line(summaryOf(command)));
    }

    private String sections(CommandSpec command) {
        return describe(command) + subcommandsOf(command).map(this::sections).collect(Collectors.joining());
    }

    private String describe(CommandSpec command) {
        StringBuilder text = new StringBuilder(".SH \"" + escape(renamed(command.qualifiedName())) + "\"\n");
        text.append(line(String.join(" ", command.usageMessage().description())));
        command.positionalParameters()
                .forEach(each -> text.append(item(each.paramLabel(), String.join(" ", each.description()))));
        command.options().stream()
                .filter(option -> !option.hidden() && !option.inherited())
                .forEach(option -> text.append(item(
                        String.join(", ", option.names())
                                + (option.arity().max() == 0 ? "" : " " + option.paramLabel()),
                        String.join(" ", option.description()))));
        String[] footer = command.usageMessage().footer();
        if (footer.length > 0) {
            text.append(".PP\n.nf\n");
            Stream.of(footer).dropWhile(String::isEmpty).forEach(each -> text.append(line(renamed(each))));
            text.append(".fi\n");
        }
        return text.toString();
    }

    private String renamed(String text) {
        return text.replaceFirst("^( *)lnetctl\\b", "$1" + program);
    }

    private static Stream<CommandSpec> subcommandsOf(CommandSpec command) {
        return command.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .filter(each -> !each.usageMessage().hidden());
    }

    private static String summaryOf(CommandSpec command) {
        return command.usageMessage().description()[0];
    }

    private static String item(String term, String meaning) {
        return ".TP\n\\fB" + escape(term) + "\\fR\n" + line(meaning);
    }

    /** A line that began with a dot or a quote would be a request. */
    private static String line(String text) {
        return (text.matches("[.'].*") ? "\\&" : "") + escape(text) + "\n";
    }

    private static String escape(String text) {
        return text.replace("\\", "\\e").replace("-", "\\-");
    }
}
