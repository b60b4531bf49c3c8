package io.lnet.config;

import static io.lnet.config.Samples.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.PeerConfig;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeaningTest {
    @Test
    void theRouteSetupIsSkippedForTheNodeByTheModuleOptionAndForAnNiByItsTunable() {
        ParsedConfig node = parse("options lnet networks=o2ib(ib0)\noptions ksocklnd skip_mr_route_setup=1\n");
        ParsedConfig one = parse("""
                net:
                  - net type: o2ib
                    local NI(s):
                      - {interfaces: ib0, lnd tunables: {skip_mr_route_setup: 1}}
                      - {interfaces: ib1}
                """);

        assertThat(List.of(node, one)).flatMap(ParsedConfig::warnings).isEmpty();
        assertThat(node.config().nis())
                .map(ni -> ni.skipsRouteSetup(node.config().global()))
                .containsExactly(true);
        assertThat(one.config().nis())
                .map(ni -> ni.skipsRouteSetup(one.config().global()))
                .containsExactly(true, false);
    }

    @Test
    void readsEveryBlock() {
        ParsedConfig conf = parse(Samples.text("router"));
        RouterConfig config = conf.config();

        assertThat(conf.warnings()).isEmpty();
        assertThat(config.nis()).map(NiConfig::label).containsExactly("10.1.0.1@tcp", "o2ib1(ib0)", "o2ib1(ib1)");
        assertThat(config.nis().get(2).tunables()).isEqualTo(new NiTunables(180, 32, 0, 1024));
        assertThat(config.nis().get(2).lndTunables())
                .containsExactly(new Setting("concurrent_sends", "64", new Origin("lnet.conf", 17)));
        assertThat(config.routes())
                .extracting(route -> route.net() + " " + route.gateway(), RouteConfig::hops, RouteConfig::priority)
                .containsExactly(tuple("o2ib2 10.2.0.8@o2ib1", 2, 1), tuple("o2ib2 10.2.0.9@o2ib1", 2, 1));
        assertThat(config.peers().getFirst().nids())
                .map(Nid::toString)
                .containsExactly("10.2.0.20@o2ib1", "10.2.1.20@o2ib1");
        assertThat(config.routing()).isTrue();
        assertThat(config.buffers()).isEqualTo(new BufferCounts(2048, 16_384, 4096));
        assertThat(config.global().get(GlobalKey.TRANSACTION_TIMEOUT)).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"export-2.15", "export-backup-2.15", "export-2.17", "export-backup-2.17"})
    void readsTheExportsOfAKernelRouter(String sample) {
        RouterConfig config = parse(Samples.text(sample)).config();

        assertThat(config.nis())
                .map(ni -> ni.net() + " " + ni.interfaceName())
                .containsExactly("tcp eth0", "o2ib eth1");
        assertThat(config.nis().get(1).lndTunables())
                .map(Setting::key)
                .contains("peercredits_hiw")
                .doesNotContain("ntx");
        assertThat(config.routes())
                .map(route -> route.net() + " " + route.gateway())
                .containsExactly("tcp9 10.77.1.20@tcp");
        assertThat(config.peers()).hasSize(2).allMatch(PeerConfig::multiRail);
        assertThat(config.routing()).isTrue();
        assertThat(config.global().get(GlobalKey.TRANSACTION_TIMEOUT)).isEqualTo(sample.endsWith("15") ? 50 : 150);
    }

    @Test
    void warnsOnceOfEachKeyThatHasNoEffect() {
        assertThat(parse(Samples.text("export-backup-2.17")).warnings())
                .map(warning -> warning.split(": ", -1)[1])
                .containsExactly("fmr_pool_size", "fmr_flush_trigger", "fmr_cache", "ntx");
    }

    @Test
    void warnsOfAnAttemptToSetTheDerivedTimeout() {
        assertThat(parse("global: {lnd_timeout: 10}").warnings())
                .contains("lnet.conf:1: lnd_timeout: ignored: transaction_timeout and retry_count make it 49");
    }

    @Test
    void warnsWhenTwoNetsAreNotJoined() {
        String nets = "net: [{net type: tcp, interfaces: eth0}, {net type: tcp1, interfaces: eth1}]\n";

        assertThat(parse(nets).config().routing()).isFalse();
        assertThat(parse(nets).warnings()).singleElement().asString().contains("nothing is forwarded");
        assertThat(parse(nets + "routing: {enable: 0}").warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing\n\n", "---\n...\n", "net:\nroute:\nudsp:\nrouting:\nglobal:\n"})
    void anEmptyFileGivesTheDefaultsAndAWarning(String text) {
        assertThat(parse(text).config()).isEqualTo(RouterConfig.of());
        assertThat(parse(text).warnings()).singleElement().asString().contains("no NI is configured");
    }

    @Test
    void anNiMayBeANidAnAddressOrSeveralInterfaces() {
        RouterConfig config = parse("""
                net:
                - net type: o2ib
                  local NI(s):
                  - nid: 127.0.1.1@o2ib
                  - interfaces: {0: 127.0.1.2}
                  - nid: 10.0.0.1@o2ib
                    interfaces: [ib0, ib1]
                """).config();

        assertThat(config.nis())
                .map(ni -> ni.nid() + " " + ni.interfaceName())
                .containsExactly("127.0.1.1@o2ib null", "127.0.1.2@o2ib null", "10.0.0.1@o2ib ib0", "null ib1");
    }

    @Test
    void lndKeysUnderTunablesGoToTheLnd() {
        NiConfig ni = parse("net: [{net: o2ib, interfaces: {0: ib0}, tunables: {credits: -1, PeerCredits_HIW: 4}}]")
                .config()
                .nis()
                .getFirst();

        assertThat(ni.tunables()).isEqualTo(NiTunables.DEFAULT);
        assertThat(ni.lndTunables())
                .extracting(Setting::key, Setting::value)
                .containsExactly(tuple("peercredits_hiw", "4"));
    }

    @Test
    void anNiTakesUnsetTunablesFromItsNetAndThenFromTheFirstNi() {
        RouterConfig config = parse("""
                net:
                - net type: tcp
                  tunables: {credits: 512}
                  local NI(s):
                  - {interfaces: eth0, tunables: {peer_credits: 16}}
                  - {interfaces: eth1, tunables: {credits: 64}}
                """).config();

        assertThat(config.nis())
                .map(NiConfig::tunables)
                .containsExactly(new NiTunables(180, 16, 0, 512), new NiTunables(180, 16, 0, 64));
    }

    @Test
    void readsOlderSpellingsAndSeveralDocuments() {
        RouterConfig config = parse("""
                routing:
                - {small: 99, enable: 1}
                ---
                global: {max_intf: 64}
                peer:
                - peer_ni: [{nid: "10.0.0.[4-5]@tcp"}]
                - primary nid: 0@lo
                """).config();

        assertThat(config.buffers().small()).isEqualTo(99);
        assertThat(config.global().get(GlobalKey.MAX_INTERFACES)).isEqualTo(64);
        assertThat(config.peers()).map(PeerConfig::primary).containsExactly(Nid.parse("10.0.0.4@tcp"));
    }
}
