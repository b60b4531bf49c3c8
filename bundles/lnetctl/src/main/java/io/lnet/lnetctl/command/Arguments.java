package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.NidRange;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks and converts what the user typed. */
final class Arguments {
    private Arguments() {}

    static int within(String option, int value, int min, int max) {
        require(value >= min && value <= max, option + " takes " + min + " to " + max + ", not " + value);
        return value;
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new CommandFailure(Errno.EINVAL, otherwise);
        }
    }

    /** The NIDs of lists and ranges, in order; none if the option was not given. */
    static List<Nid> nids(@Nullable List<String> texts) {
        return texts == null ? List.of() : NidRange.expand(String.join(" ", texts));
    }

    /** The constant that a word names, in any letter case. */
    static <E extends Enum<E>> E oneOf(String word, Collection<E> choices) {
        return choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new CommandFailure(
                        Errno.EINVAL,
                        "'" + word + "' is not one of " + choices.toString().toLowerCase(Locale.ROOT)));
    }

    /** The word itself if it is a name, or else the names that it begins. */
    static List<String> matches(String word, Collection<String> names) {
        return names.contains(word)
                ? List.of(word)
                : names.stream().filter(name -> name.startsWith(word)).toList();
    }

    /** Whether it is meant as an IP address. An interface's name has one colon at most. */
    static boolean isAddress(String device) {
        return device.matches("[0-9]+(\\.[0-9]+){3}|[^:]*+:[^:]*+:.*");
    }
}
