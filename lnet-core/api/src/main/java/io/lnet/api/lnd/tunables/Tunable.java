package io.lnet.api.lnd.tunables;

import io.lnet.api.config.Setting;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One key of {@code lnd tunables}.
 *
 * @param values a range such as {@code 0..127} or {@code 0..}, or {@code flag}, or {@code name}, or words between commas
 */
public record Tunable(String key, String values, String defaultValue, String meaning) {
    private static final Pattern RANGE = Pattern.compile("(-?[0-9]{1,9})\\.\\.([0-9]{1,10})?");
    private static final Pattern NAME = Pattern.compile("[\\w.-]+");

    /** Returns the value in its usual spelling, or throws a {@link io.lnet.api.config.ConfigException}. */
    public String read(Setting setting) {
        Matcher range = RANGE.matcher(values);
        if (range.matches()) {
            int max = range.group(2) == null
                    ? Integer.MAX_VALUE
                    : Math.clamp(Long.parseLong(range.group(2)), 0, Integer.MAX_VALUE);
            return Integer.toString(setting.asInteger(Integer.parseInt(range.group(1)), max));
        }
        if (values.equals("flag")) {
            return setting.asFlag() ? "1" : "0";
        }
        String word = setting.value().strip().toLowerCase(Locale.ROOT);
        boolean isName = values.equals("name");
        if (isName
                ? !NAME.matcher(word).matches()
                : !List.of(values.split(", *")).contains(word)) {
            throw setting.refuse("'" + setting.value() + "' is not "
                    + (isName ? "a name, such as " + defaultValue : values.replaceAll(", *", " or ")));
        }
        return word;
    }

    /** Whether -1 is a value. Elsewhere Lustre writes it to say that none is given. */
    public boolean takesMinusOne() {
        return values.startsWith("-");
    }
}
