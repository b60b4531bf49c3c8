package io.lnet.api;

import java.util.List;
import java.util.stream.Collectors;

/** A set of small numbers as Linux and Lustre write them: {@code 0-3,8}, or {@code [0-6/2]}. */
public final class NumberList {
    private static final int HIGHEST = 65_535;
    private static final int MAX_CHARACTERS = 4096;

    private NumberList() {}

    /** In rising order. It throws an {@link IllegalArgumentException} for anything else. */
    public static List<Integer> parse(String text) {
        String list = text.strip().replaceFirst("^\\[(.*)]$", "$1");
        if (list.isBlank()) {
            return List.of();
        }
        try {
            NumberRange range = NumberRange.of("[" + list + "]", HIGHEST, text);
            if (list.length() <= MAX_CHARACTERS && range.count() <= HIGHEST + 1) {
                return range.values().stream()
                        .map(Long::intValue)
                        .distinct()
                        .sorted()
                        .toList();
            }
        } catch (IllegalArgumentException expected) {
            // Its message speaks of NIDs.
        }
        throw new IllegalArgumentException("'" + text + "' is not a list of numbers, such as [0,1] or [0-3]");
    }

    public static String format(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(",", "[", "]"));
    }
}
