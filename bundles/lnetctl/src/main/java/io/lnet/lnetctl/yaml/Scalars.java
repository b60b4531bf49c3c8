package io.lnet.lnetctl.yaml;

import java.util.regex.Pattern;

/** Writes text so that YAML 1.1 and 1.2 parsers both read it back as that text. The result is printable ASCII. */
final class Scalars {
    private static final Pattern PLAIN =
            Pattern.compile("[A-Za-z][\\w .()\\[\\]-]*+(?<! )|[0-9.]++@\\w++|[0-9a-f]++:[0-9a-f:]++@\\w++");
    private static final Pattern KEYWORD = Pattern.compile("(?i)y|n|yes|no|on|off|true|false|null");

    private Scalars() {}

    static String text(String text) {
        return PLAIN.matcher(text).matches() && !KEYWORD.matcher(text).matches() ? text : doubleQuoted(text);
    }

    /** Lustre tags an error's text, and gives that of a ping single quotes, which have no escapes. */
    static String description(String text, boolean singleQuotes) {
        boolean single = singleQuotes && text.chars().allMatch(Scalars::isPrintable);
        return "! " + (single ? "'" + text.replace("'", "''") + "'" : doubleQuoted(text));
    }

    private static String doubleQuoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(c -> {
            if (c == '"' || c == '\\') {
                quoted.append('\\').append((char) c);
            } else if (isPrintable(c)) {
                quoted.append((char) c);
            } else {
                quoted.append(Character.isBmpCodePoint(c) ? "\\u%04x".formatted(c) : "\\U%08x".formatted(c));
            }
        });
        return quoted.append('"').toString();
    }

    private static boolean isPrintable(int c) {
        return c >= ' ' && c <= '~';
    }
}
