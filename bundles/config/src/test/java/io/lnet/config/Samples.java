package io.lnet.config;

import io.lnet.api.config.RouterConfig;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

final class Samples {
    private Samples() {}

    static String text(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name + ".yaml")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static LnetConf parse(String text) {
        return LnetConf.parse("lnet.conf", text);
    }

    /** A configuration without the places where its parts were written. */
    static String meaning(RouterConfig config) {
        return config.toString().replaceAll("origin=[^,\\]]*", "");
    }
}
