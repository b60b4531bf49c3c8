package io.lnet.api.config;

import java.util.Locale;

/** One key and its text, with the place to blame if it is wrong. */
public record Setting(String key, String value, Origin origin) {
    /** The value, or a {@link ConfigException} unless it is a whole number from min to max. */
    public int asInteger(int min, int max) {
        try {
            int number = Integer.parseInt(value.strip());
            if (number >= min && number <= max) {
                return number;
            }
        } catch (NumberFormatException e) {
            throw outOfRange(min, max);
        }
        throw outOfRange(min, max);
    }

    /** The value, or a {@link ConfigException} unless it is 1, true, yes, on, or the opposite of one. */
    public boolean asFlag() {
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "1", "true", "yes", "on" -> true;
            case "0", "false", "no", "off" -> false;
            default -> throw refuse("'" + value + "' is not one of 0, 1, true or false");
        };
    }

    /** An exception for the caller to throw, which blames this key at its place. */
    public ConfigException refuse(String cause) {
        return new ConfigException(origin, key, cause);
    }

    private ConfigException outOfRange(int min, int max) {
        return refuse("'" + value + "' is not a whole number from " + min + " to " + max);
    }
}
