package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.config.model.HostAddress;
import io.lnet.config.model.InstalledLnds;
import io.lnet.internal.config.ConfigSource;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostCheckTest {
    private final LustreFormat format = new LustreFormat(
            List.of(),
            () -> List.of(
                    new HostAddress("eth1", InetAddress.ofLiteral("10.1.0.1")),
                    new HostAddress("eth0", InetAddress.ofLiteral("10.0.0.1"))),
            Path.of("/sys"),
            InstalledLnds::outsideAContainer);

    private List<String> warningsOf(String networks) {
        ConfigSource file = new ConfigSource("f", "options lnet networks=" + networks + "\n");
        return format.absentFromHost(format.parse(List.of(file)).config());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tcp(eht0)      | f:1: interfaces: this host has no interface 'eht0' that is up and has an address; did you mean 'eth0'?
            o2ib(mlx5)     | it has eth1, eth0
            tcp(10.0.0.11) | f:1: nid: this host does not have the address 10.0.0.11; did you mean '10.0.0.1'?
            """)
    void whatTheHostLacksDrawsAWarningWithASuggestion(String networks, String warning) {
        assertThat(warningsOf(networks)).singleElement().asString().contains(warning);
    }

    @Test
    void whatItHasDrawsNone() {
        assertThat(warningsOf("tcp(eth0),tcp1(10.1.0.1),tcp2(127.0.3.1)")).isEmpty();
    }
}
