package io.lnet.config;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.ParsedConfig;
import io.lnet.api.config.RouterConfig;
import java.util.List;
import java.util.stream.Collectors;

/** Checks files with no router running: a refusal or the warnings on standard error, and a summary on standard output. */
public final class ConfigCheck {
    private ConfigCheck() {}

    /** With {@code --quiet} first, it is silent about good files, whose warnings the router will log. */
    public static void main(String[] args) {
        boolean quiet = args.length > 0 && args[0].equals("--quiet");
        List<String> files = List.of(args).subList(quiet ? 1 : 0, args.length);
        if (files.isEmpty()) {
            System.err.println("usage: lnetctl config check FILE...");
            System.exit(2);
        }
        try {
            ParsedConfig parsed = new LustreFormat().load(files);
            if (!quiet) {
                parsed.warnings().forEach(warning -> System.err.println("warning: " + warning));
                System.out.println(summary(parsed));
            }
        } catch (ConfigException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    static String summary(ParsedConfig parsed) {
        RouterConfig config = parsed.config();
        String nets =
                config.nis().stream().map(ni -> ni.net().toString()).distinct().collect(Collectors.joining(", "));
        return "OK: %s%s, %s, %s, routing %s, %s"
                .formatted(
                        count(config.nis(), "NI"),
                        nets.isEmpty() ? "" : " (" + nets + ")",
                        count(config.routes(), "route"),
                        count(config.peers(), "peer"),
                        config.routing() ? "on" : "off",
                        count(parsed.warnings(), "warning"));
    }

    private static String count(List<?> items, String noun) {
        return items.size() + " " + noun + (items.size() == 1 ? "" : "s");
    }
}
