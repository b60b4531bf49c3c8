package io.lnet.api.config;

/** A setting that cannot be used. The message reads {@code file:line: key: cause}. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConfigException(Origin origin, String key, String cause) {
        super(origin + ": " + key + ": " + cause, null, false, false);
    }
}
