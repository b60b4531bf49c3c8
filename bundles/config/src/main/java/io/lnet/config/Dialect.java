package io.lnet.config;

import io.lnet.config.model.Fragment;
import io.lnet.config.model.Reading;
import io.lnet.config.modprobe.ModuleDialect;
import io.lnet.config.text.ConfigText;
import io.lnet.config.yaml.RoutesDialect;
import io.lnet.config.yaml.YamlDialect;
import java.util.List;
import java.util.regex.Pattern;

/** Lustre's kinds of file, in the order in which a kernel node applies them. */
enum Dialect {
    MODULE_OPTIONS,
    YAML,
    ROUTES;

    private static final Pattern OPTIONS = Pattern.compile(
            "(?i)(alias|install|remove|softdep|weakdep|blacklist|options)" + "(\\s++[^\\s:]|$)|[^:=]*+=");
    private static final Pattern ROUTE =
            Pattern.compile("(?i)(?!route\\s*:)[^\\s:]++\\s*+:\\s*+\\{\\s*+(gateway|hop|priority)"
                    + "|(tcp|o2ib|gni|kfi|efa)[0-9]*+\\s*+:");

    /** The first line that is not a comment decides. */
    static Dialect of(ConfigText text) {
        String first = text.text()
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#") && !RoutesDialect.isDocumentMarker(line))
                .findFirst()
                .orElse("");
        if (!first.startsWith("---") && OPTIONS.matcher(first).lookingAt()) {
            return MODULE_OPTIONS;
        }
        return ROUTE.matcher(first).lookingAt() ? ROUTES : YAML;
    }

    Fragment read(ConfigText text, Reading reading) {
        return switch (this) {
            case MODULE_OPTIONS -> ModuleDialect.read(List.of(text), reading);
            case YAML -> YamlDialect.read(text, reading);
            case ROUTES -> RoutesDialect.read(text, reading);
        };
    }
}
