package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.ConfigException;
import io.lnet.config.model.HostAddress;
import io.lnet.config.model.InstalledLnds;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.RouterConfig;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Ipv6ConfigTest {
    private static RouterConfig parse(String text) {
        List<HostAddress> host = List.of(
                new HostAddress("eth0", InetAddress.ofLiteral("10.1.0.1")),
                new HostAddress("lo", InetAddress.ofLiteral("::1")),
                new HostAddress("eth0", InetAddress.ofLiteral("fd00:1::1")),
                new HostAddress("eth1", InetAddress.ofLiteral("fd00:2::1")));
        return new LustreFormat(List.of(), () -> host, Path.of("/sys"), InstalledLnds::outsideAContainer)
                .parse(List.of(new ConfigSource("1", text)))
                .config();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            net: [{net type: tcp1, local NI(s): [{nid: "fd00:1::1@tcp1"}]}]             | fd00:1::1@tcp1
            net: [{net type: tcp1, local NI(s): [{interfaces: ["FD00::1", "eth0:1"]}]}] | fd00::1@tcp1 tcp1(eth0:1)
            options lnet networks=tcp(fd00::1,::1)                                      | fd00::1@tcp ::1@tcp
            options lnet ip2nets="tcp1(eth0) fd00:9::/64; tcp2(eth1, fd00::9) fd00:2::1" | tcp2(eth1) fd00::9@tcp2
            ip2nets: [{net-spec: tcp, ip-range: "::/0"}]                                | fd00:1::1@tcp fd00:2::1@tcp
            ip2nets: [{net-spec: tcp, interfaces: eth0, ip-range: "fd00::/16"}]         | fd00:1::1@tcp
            ip2nets: [{net-spec: tcp, ip-range: ["fd00:1::/64", 10.1.0.0/16]}]          | tcp(eth0)
            """)
    void findsTheNis(String text, String nis) {
        assertThat(Samples.nis(parse(text))).isEqualTo(nis);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp9 fd00::7@tcp     | tcp9 fd00::7@tcp -1 0
            tcp9 2 fd00::7@tcp:3 | tcp9 fd00::7@tcp 2 3
            tcp9 fd00::7:3       | tcp9 fd00::7:3@tcp -1 0
            tcp9 10.1.0.7:3      | tcp9 10.1.0.7@tcp -1 3
            """)
    void tellsAPriorityFromTheColonsOfAnAddress(String rule, String route) {
        assertThat(Samples.routes(parse("options lnet networks=tcp(eth0) routes=\"" + rule + "\"")))
                .containsExactly(route);
    }

    @ParameterizedTest
    @CsvSource({"fd00:2::1@tcp, true", "fd00:2::2@tcp, false"})
    void aNodeForwardsIfTheSitesRoutesNameItsIpv6Address(String gateway, boolean forwards) {
        assertThat(parse("options lnet networks=tcp(eth1) routes=\"tcp9 " + gateway + "\"")
                        .routing())
                .isEqualTo(forwards);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            options lnet networks=o2ib(fd00::1)                         | only tcp nets
            options lnet networks=o2ib(ib0) routes="tcp fd00::1@o2ib"   | only tcp nets
            options lnet networks=tcp(fe80::1)                          | link-local
            options lnet networks=tcp(fe80::1%eth0)                     | %zone
            ip2nets: [{net-spec: tcp, ip-range: "fd00:9::/64"}]         | fd00:2::1 on eth1
            """)
    void refusesWhatCannotWork(String text, String cause) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
    }
}
