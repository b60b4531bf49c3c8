package io.lnet.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One field of a NID range: {@code 7}, {@code *} or {@code [1-3,8-64/2]}. */
record NumberRange(List<Span> spans) {
    private static final long MAX_OCTET = 255;
    private static final long MAX_ADDRESS = 0xFFFF_FFFFL;
    private static final Pattern SPAN = Pattern.compile("([0-9]{1,10})(?:-([0-9]{1,10})(?:/([0-9]{1,10}))?)?");

    record Span(long low, long high, long step) {}

    /** The fields before the @, the highest first. It throws an {@link IllegalArgumentException} that blames the text. */
    static List<NumberRange> ofAddress(String address, @Nullable NetType type, String text) {
        boolean dotted = type != null && type.isIpAddressed();
        String[] fields = address.split("\\.", -1);
        if (fields.length != (dotted ? 4 : 1)) {
            throw refuse(text, "expected " + (dotted ? "four fields" : "one field") + " before the @");
        }
        return Arrays.stream(fields)
                .map(field -> of(field, dotted ? MAX_OCTET : MAX_ADDRESS, text))
                .toList();
    }

    static NumberRange of(String field, long max, String text) {
        String list;
        if (field.equals("*")) {
            list = "0-" + max;
        } else if (field.startsWith("[") && field.endsWith("]")) {
            list = field.substring(1, field.length() - 1).replace(" ", "");
        } else if (field.matches("[0-9]+")) {
            list = field;
        } else {
            throw refuse(text, "'" + field + "' is not a number, * or a list in brackets");
        }
        return new NumberRange(Arrays.stream(list.split(",", -1))
                .map(span -> span(span, max, text))
                .toList());
    }

    private static Span span(String span, long max, String text) {
        Matcher parts = SPAN.matcher(span);
        if (!parts.matches()) {
            throw refuse(text, "'" + span + "' is not N, LOW-HIGH or LOW-HIGH/STEP");
        }
        long low = Long.parseLong(parts.group(1));
        long high = parts.group(2) == null ? low : Long.parseLong(parts.group(2));
        long step = parts.group(3) == null ? 1 : Long.parseLong(parts.group(3));
        if (low > high || high > max || step == 0) {
            throw refuse(text, "'" + span + "' must count upwards within 0-" + max);
        }
        return new Span(low, high, step);
    }

    /** How many {@link #values} there are. */
    long count() {
        return spans.stream()
                .mapToLong(span -> (span.high - span.low) / span.step + 1)
                .sum();
    }

    List<Long> values() {
        List<Long> values = new ArrayList<>();
        for (Span span : spans) {
            for (long value = span.low; value <= span.high; value += span.step) {
                values.add(value);
            }
        }
        return values;
    }

    boolean contains(long value) {
        for (int i = 0; i < spans.size(); i++) {
            Span span = spans.get(i);
            if (value >= span.low && value <= span.high && (value - span.low) % span.step == 0) {
                return true;
            }
        }
        return false;
    }

    static IllegalArgumentException refuse(String text, String cause) {
        return new IllegalArgumentException("'" + text + "' is not a NID range: " + cause);
    }
}
