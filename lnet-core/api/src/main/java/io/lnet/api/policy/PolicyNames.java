package io.lnet.api.policy;

import java.util.regex.Pattern;

/** What a policy may be called. */
public final class PolicyNames {
    /** In place of a name, withdraws a choice: a net follows the node, and the node takes the default policy. */
    public static final String DEFAULT = "default";

    /** What the router calls its own selector, which serves when no policy can. */
    public static final String FALLBACK = "fallback";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private PolicyNames() {}

    /** Returns a name that a policy may have, or throws an {@link IllegalArgumentException} that says why not. */
    public static String check(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a policy's name has 1 to 64 letters, digits and the marks . _ -, and does not begin with a mark");
        }
        if (name.equals(DEFAULT) || name.equals(FALLBACK)) {
            throw new IllegalArgumentException("no policy can be named '" + name + "'");
        }
        return name;
    }
}
