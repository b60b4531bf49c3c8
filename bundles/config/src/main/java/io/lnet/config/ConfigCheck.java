package io.lnet.config;

import io.lnet.api.config.ConfigException;
import java.util.List;

/** The launcher's check before Karaf starts. It is silent about good files, whose warnings the router will log. */
public final class ConfigCheck {
    private ConfigCheck() {}

    public static void main(String[] files) {
        try {
            new LustreFormat().load(List.of(files));
        } catch (ConfigException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
