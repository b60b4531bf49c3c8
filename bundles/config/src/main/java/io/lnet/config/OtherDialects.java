package io.lnet.config;

import io.lnet.api.config.ConfigException;
import java.util.Iterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognizes Lustre's other configuration files, which would otherwise draw a puzzling YAML error. */
final class OtherDialects {
    private static final Pattern MODULE_OPTIONS =
            Pattern.compile("(?i)(options|alias|install|lnet)\\s+[^\\s:]|([\\w.]++)=");
    private static final Pattern ROUTES = Pattern.compile("(?i)([a-z][a-z0-9]*+):\\s*+\\{\\s*+gateway");

    private OtherDialects() {}

    static void refuse(ConfigText text) {
        Iterator<String> lines = text.text().lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next().strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher options = MODULE_OPTIONS.matcher(line);
            if (options.lookingAt()) {
                throw new ConfigException(
                        text.at(number),
                        options.group(options.group(1) != null ? 1 : 2),
                        "kernel module options are not supported; use the YAML of 'lnetctl export --backup'");
            }
            Matcher routes = ROUTES.matcher(line);
            if (routes.lookingAt() && !routes.group(1).equalsIgnoreCase("route")) {
                throw new ConfigException(
                        text.at(number),
                        routes.group(1),
                        "lnet_routes.conf is not supported; put the routes in the 'route' block of lnet.conf");
            }
            return;
        }
    }
}
