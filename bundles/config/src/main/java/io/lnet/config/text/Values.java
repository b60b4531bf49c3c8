package io.lnet.config.text;

import io.lnet.api.config.Setting;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the parts of a setting's value. */
public final class Values {
    private Values() {}

    /** Blames the setting if the parser throws {@link IllegalArgumentException}. */
    public static <T> T parse(Setting setting, String part, Function<String, T> parser) {
        try {
            return parser.apply(part);
        } catch (IllegalArgumentException e) {
            throw setting.refuse(String.valueOf(e.getMessage()));
        }
    }

    /** The rules of {@code ip2nets} or {@code routes}. A semicolon ends each, and a comment too. */
    public static List<String> rules(Setting setting) {
        return Stream.of(setting.value().split(";"))
                .map(rule -> rule.replaceFirst("#.*", "").strip())
                .filter(rule -> !rule.isEmpty())
                .toList();
    }

    public static List<String> words(String text) {
        return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+"));
    }

    /** A part of the value, to be read and blamed as the whole is. */
    public static Setting part(Setting setting, String part) {
        return new Setting(setting.key(), part, setting.origin());
    }
}
