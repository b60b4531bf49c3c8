package io.lnet.config;

import io.lnet.api.config.ConfigException;

/** Refuses a bad file before the container starts. It is silent about a good one, whose warnings the router logs. */
public final class ConfigCheck {
    private ConfigCheck() {}

    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("usage: ConfigCheck FILE");
            System.exit(2);
        }
        try {
            LnetConf.read(args[0]);
        } catch (ConfigException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
