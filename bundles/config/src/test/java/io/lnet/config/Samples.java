package io.lnet.config;

import io.lnet.api.config.NiConfig;
import io.lnet.config.model.HostAddress;
import io.lnet.config.model.InstalledLnds;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public final class Samples {
    private Samples() {}

    public static String text(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name.contains("router.") ? name : name + ".yaml")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ParsedConfig parse(String text) {
        return new LustreFormat().parse(List.of(new ConfigSource("lnet.conf", text)));
    }

    /** On a host with eth0 at 10.1.0.1, eth1 at 10.1.1.1 and ib0 at 10.2.0.1. */
    static LustreFormat format() {
        return new LustreFormat(
                List.of(),
                () -> List.of(
                        new HostAddress("lo", Inet4Address.ofLiteral("127.0.0.1")),
                        new HostAddress("eth0", Inet4Address.ofLiteral("10.1.0.1")),
                        new HostAddress("eth1", Inet4Address.ofLiteral("10.1.1.1")),
                        new HostAddress("ib0", Inet4Address.ofLiteral("10.2.0.1"))),
                Path.of("no-sysfs"),
                InstalledLnds::outsideAContainer);
    }

    /** Files named 1, 2 and so on. */
    static ParsedConfig combine(String... texts) {
        return format().parse(IntStream.range(0, texts.length)
                .mapToObj(i -> new ConfigSource(Integer.toString(i + 1), texts[i]))
                .toList());
    }

    static String nis(RouterConfig config) {
        return config.nis().stream().map(NiConfig::label).collect(Collectors.joining(" "));
    }

    static List<String> routes(RouterConfig config) {
        return config.routes().stream()
                .map(route -> route.net() + " " + route.gateway() + " " + route.hops() + " " + route.priority())
                .toList();
    }

    /** A configuration without the places where its parts were written. */
    static String meaning(RouterConfig config) {
        return config.toString().replaceAll("origin=[^,\\]]*", "");
    }
}
