package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.GlobalKey;
import io.lnet.internal.config.ConfigChange;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One file serves every node of a site, and means here what it means to Lustre. */
class SharedFilesTest {
    private static final String NETS = "options lnet networks=tcp(eth0),tcp1(eth1) forwarding=enabled";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    ip2nets: [{net-spec: tcp, interfaces: eth0, ip-range: 10.1.0.*}, {net-spec: tcp, interfaces: eth1}]  | tcp(eth0)
    ip2nets: [{net-spec: tcp, interfaces: eth0, ip-range: 10.9.0.*}, {net-spec: tcp, interfaces: eth1}]  | tcp(eth1)
    ip2nets: [{net-spec: tcp, interfaces: eth0}, {net-spec: tcp1, interfaces: eth0}]                     | tcp(eth0) tcp1(eth0)
    options lnet ip2nets="tcp(eth0) 10.1.0.*; tcp(eth1) 10.1.1.*; tcp(eth0) *.*.*.*"                     | tcp(eth0) tcp(eth1)
    net: [{net type: tcp, local NI(s): [{nid: 0.0.0.0@tcp, interfaces: eth9}]}]                          | tcp(eth9)
    """)
    void aNodeTakesTheNisThatLustreWould(String file, String nis) {
        assertThat(Samples.nis(Samples.combine(file).config())).isEqualTo(nis);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "route: [{net: o2ib, gateway: 10.1.0.20@tcp}, {net: %s, gateway: %s}]",
                "--- # routes\no2ib: { gateway: 10.1.0.20@tcp }\n%s: { gateway: %s }\n...\n"
            })
    void routesThatThisNodeCannotUseAreLeftOutWithAWarning(String list) {
        assertLeftOut(list.formatted("tcp1", "10.1.0.20@tcp"), "route to tcp1: left out: it is a local net");
        assertLeftOut(list.formatted("o2ib", "10.9.0.20@tcp9"), "left out: no local NI reaches 10.9.0.20@tcp9");
        assertLeftOut(list.formatted("o2ib", "10.1.0.1@tcp"), "left out: 10.1.0.1@tcp is this node");
    }

    private static void assertLeftOut(String list, String warning) {
        ParsedConfig started = Samples.combine(NETS, list);
        ConfigChange imported = Samples.format().addition(new ConfigSource("f", list));

        assertThat(Samples.routes(started.config())).containsExactly("o2ib 10.1.0.20@tcp -1 0");
        assertThat(Samples.routes(imported.edit().apply(Samples.combine(NETS).config())))
                .containsExactly("o2ib 10.1.0.20@tcp -1 0");
        assertThat(started.warnings()).singleElement().asString().endsWith(warning);
        assertThat(imported.warnings()).singleElement().asString().endsWith(warning);
    }

    @Test
    void anImportThatWouldBreakARouteInForceIsRefused() {
        RouterConfig running =
                Samples.combine(NETS, "o2ib: { gateway: 10.1.0.20@tcp }").config();
        ConfigChange change =
                Samples.format().addition(new ConfigSource("f", "net: [{net type: o2ib, interfaces: ib0}]"));

        assertThatThrownBy(() -> change.edit().apply(running)).hasMessageContaining("o2ib is a local net");
    }

    @Test
    void optionsThatChangeTheWireAreKept() {
        ParsedConfig parsed = Samples.combine(NETS + " accept_port_bulk=989\noptions ksocklnd rx_buffer_size=65536");

        assertThat(parsed.warnings()).isEmpty();
        assertThat(parsed.config().global().get(GlobalKey.ACCEPT_PORT_BULK)).isEqualTo(989);
        assertThat(Samples.format().write(parsed.config())).contains("accept_port_bulk: 989", "rx_buffer_size: 65536");
    }

    @Test
    void whatThisRouterShowsDrawsNoWarning() {
        assertThat(Samples.combine("""
    net: [{net type: o2ib, interfaces: ib0, lnd tunables: {map_on_demand: true, fmr_cache: 0, ntx: 0}}]
    global: {max_interfaces: 200, max_intf: 200, recovery_interval: 1, router_sensitivity: 100}
    """).warnings()).isEmpty();
    }
}
