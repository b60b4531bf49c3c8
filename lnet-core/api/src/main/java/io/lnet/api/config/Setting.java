package io.lnet.api.config;

import java.util.Locale;

/** One key and its text, with the place to blame if it is wrong. */
public record Setting(String key, String value, Origin origin) {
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

    public boolean asFlag() {
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "1", "true", "yes", "on" -> true;
            case "0", "false", "no", "off" -> false;
            default -> throw refuse("'" + value + "' is not one of 0, 1, true or false");
        };
    }

    public ConfigException refuse(String cause) {
        return new ConfigException(origin, key, cause);
    }

    private ConfigException outOfRange(int min, int max) {
        return refuse("'" + value + "' is not a whole number from " + min + " to " + max);
    }
}
