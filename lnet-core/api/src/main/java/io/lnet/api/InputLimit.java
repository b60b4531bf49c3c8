package io.lnet.api;

import org.jspecify.annotations.Nullable;

/**
 * The limits on what an administrator writes. A file cannot set the limits under which it is read, so each is an
 * environment variable, which the launcher's check, the router and lnetctl all see.
 */
public enum InputLimit {
    /** The size of a file. */
    CONFIG_MIB(16, 1024),
    /** How deep its YAML nests. The highest value still fits the stack. */
    CONFIG_DEPTH(32, 200),
    /** Its YAML keys and values. */
    CONFIG_NODES(1_500_000, 100_000_000),
    /** The gateway and peer NIDs of a configuration. */
    CONFIG_NIDS(100_000, 10_000_000),
    /** The NIDs that one value or argument stands for. */
    RANGE_NIDS(1024, 1_000_000);

    private final int fallback;
    private final int max;

    InputLimit(int fallback, int max) {
        this.fallback = fallback;
        this.max = max;
    }

    private String variable() {
        return "LNET_MAX_" + name();
    }

    /** The limit in force, or an {@link IllegalArgumentException} if the variable holds something else. */
    public int value() {
        return read(System.getenv(variable()));
    }

    /** The end of a refusal, which says how to raise the limit. */
    public String remedy() {
        return "; " + variable() + " raises it";
    }

    int read(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return fallback;
        }
        int number = text.strip().matches("[0-9]{1,9}") ? Integer.parseInt(text.strip()) : 0;
        if (number < 1 || number > max) {
            throw new IllegalArgumentException(variable() + " is not a whole number from 1 to " + max);
        }
        return number;
    }
}
