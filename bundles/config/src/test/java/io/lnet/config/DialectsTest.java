package io.lnet.config;

import static io.lnet.config.Samples.combine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectsTest {
    private static final String MODPROBE = Samples.text("router.modprobe");
    private static final String ROUTES = Samples.text("router.routes");

    @Test
    void readsAModprobeFile() {
        ParsedConfig parsed = combine(MODPROBE);
        RouterConfig config = parsed.config();

        assertThat(Samples.nis(config)).isEqualTo("tcp(eth0) tcp(eth1) o2ib1(ib0)");
        assertThat(config.nis())
                .map(NiConfig::tunables)
                .containsExactly(
                        new NiTunables(180, 8, 0, 512),
                        new NiTunables(180, 8, 0, 512),
                        new NiTunables(180, 32, 0, 256));
        assertThat(config.nis())
                .flatMap(NiConfig::lndTunables)
                .map(setting -> setting.key() + "=" + setting.value())
                .containsExactly("timeout=20", "timeout=20", "peercredits_hiw=16");
        assertThat(Samples.routes(config)).containsExactly("o2ib2 10.2.0.8@o2ib1 2 1", "o2ib2 10.2.0.9@o2ib1 2 1");
        assertThat(config.routing()).isTrue();
        assertThat(config.buffers().large()).isEqualTo(4096);
        assertThat(config.global().given())
                .isEqualTo(Map.of(GlobalKey.DISCOVERY, 0, GlobalKey.TRANSACTION_TIMEOUT, 100));
        assertThat(parsed.warnings())
                .map(warning -> warning.split(": ignored", -1)[0])
                .containsExactly("1:3: ko2iblnd-opa", "1:10: ntx");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            options lnet networks=tcp,o2ib                                   | tcp(eth0) o2ib(ib0)
            lnet networks="tcp1 o2ib"                                        | tcp1(eth0) o2ib(ib0)
            options lnet networks=lo,tcp(eth0[0,1],eth1[2])[0-2]             | tcp(eth0) tcp(eth1)
            options lnet networks=tcp(127.0.1.1)                             | 127.0.1.1@tcp
            options lnet networks=tcp1 networks=tcp2 ip2nets=""              | tcp2(eth0)
            quiet root=/dev/sda lnet.networks=o2ib ko2iblnd.ipif_name=ib7    | o2ib(ib7)
            ip2nets="tcp(eth1) 10.1.1.[1,3]; tcp 10.1.*.*; o2ib 10.2.0.[1-9/2]" | tcp(eth1) tcp(eth0) o2ib(ib0)
            ip2nets="tcp1 10.9.*.* #no; tcp2(eth0), o2ib3(ib0) 9.9.9.9 10.2.0.1 #yes" | tcp2(eth0) o2ib3(ib0)
            ip2nets: [{net-spec: tcp, ip-range: {0: "*.1.*.*"}}]             | tcp(eth0) tcp(eth1)
            ip2nets: [{net-spec: tcp, ip-range: "*.*.*.*"}]                  | tcp(eth0) tcp(eth1) tcp(ib0)
            ip2nets: [{net-spec: tcp, interfaces: [eth0, eth1], ip-range: 10.1.1.*}] | tcp(eth1)
            ip2nets: [{net-spec: tcp, ip-range: 9.*.*.*}, {net-spec: o2ib, interfaces: ib3}] | o2ib(ib3)
            net: [{ip2net: "tcp4(eth1) 10.1.1.*"}]                           | tcp4(eth1)
            """)
    void findsTheNisOfThisHost(String text, String nis) {
        assertThat(Samples.nis(combine(text).config())).isEqualTo(nis);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            options lnet netwrks=tcp                     | netwrks: unknown key; did you mean 'networks'?
            option lnet networks=tcp                     | option: unknown key; did you mean 'options'?
            options networks=tcp                         | options: the module's name
            options ksocklnd peer_credit=8               | peer_credit: unknown key; did you mean 'peer_credits'?
            options ko2iblnd credits=many                | credits: 'many' is not a whole number
            options lnet networks="tcp                   | networks: the quote " is never closed
            options lnet networks=tcp, o2ib              | o2ib: expected name=value
            options lnet networks=tcp(eth0               | networks: cannot read '(eth0'
            options lnet networks=ptl0                   | networks: 'ptl0' is not a net
            options lnet forwarding=1                    | forwarding: '1' is neither enabled nor disabled
            options lnet networks=tcp ip2nets="tcp *.*.*.*" | ip2nets: give this or 'networks'
            options lnet ip2nets="tcp 10.1.0.0.1"        | ip2nets: '10.1.0.0.1' is not an IP range
            options lnet ip2nets="tcp"                   | ip2nets: 'tcp' has no IP range
            options lnet ip2nets="tcp 9.*.*.*"           | ip2nets: no rule matches an address of this host, which has 127
            options lnet routes="tcp1 1.2.3.4.[1-2]@tcp" | routes: '1.2.3.4.[1-2]@tcp' is not a NID range
            options lnet routes="tcp1 2"                 | routes: 'tcp1 2' has no gateway
            options lnet routes="tcp[0-9999] 1.2.3.4"    | routes: 'tcp[0-9999]' stands for more than 1024 nets
            tcp1: { gatway: 10.1.0.2@tcp }               | gatway: unknown key; did you mean 'gateway'?
            tcp1: { gateway: 10.1.0.2@tcp hop: 0 }       | hop: '0' is not a whole number
            tcp1: { gateway: 10.1.0.2@tcp                | route: expected a line such as
            """)
    void namesTheFileLineAndKey(String text, String message) {
        assertThatThrownBy(() -> combine("# first\n" + text)).hasMessageStartingWith("1:2: " + message);
    }

    @Test
    void oneRoutesOptionServesRoutersAndTheirClients() {
        String routes = "options lnet routes=\"[o2ib,o2ib5] 10.1.0.[1-2]@tcp; tcp 10.2.0.[1-2]@o2ib\"\n";
        RouterConfig router = combine(routes + "lnet networks=tcp(eth0),o2ib").config();
        RouterConfig client = combine(routes + "lnet networks=tcp(eth1)").config();

        assertThat(router.routing()).isTrue();
        assertThat(Samples.routes(router)).containsExactly("o2ib5 10.1.0.2@tcp -1 0");
        assertThat(client.routing()).isFalse();
        assertThat(client.routes()).hasSize(4);
    }

    @Test
    void readsRoutesWithAndWithoutCommas() {
        assertThat(Samples.routes(combine(ROUTES, "lnet networks=tcp").config()))
                .containsExactly(
                        "tcp1 10.1.0.2@tcp -1 3",
                        "tcp1 10.1.0.4@tcp -1 3",
                        "tcp2 10.1.0.2@tcp 2 5",
                        "tcp1 10.1.0.9@tcp -1 0");
    }

    @Test
    void moduleOptionsAreDefaultsUnderLnetConfInEitherOrder() {
        String modules =
                "options lnet networks=o2ib lnet_retry_count=5 lnet_transaction_timeout=60 peer_buffer_credits=9\n"
                        + "options ko2iblnd peer_credits=32 credits=1024";
        String yaml =
                "net: [{net type: o2ib, interfaces: ib1, tunables: {peer_credits: 16}}]\nglobal: {retry_count: 3}";
        RouterConfig config = combine(yaml, modules).config();

        assertThat(Samples.nis(config)).isEqualTo("o2ib(ib1)");
        assertThat(config.nis().getFirst().tunables()).isEqualTo(new NiTunables(180, 16, 9, 1024));
        assertThat(config.global().given())
                .isEqualTo(Map.of(GlobalKey.RETRY_COUNT, 3, GlobalKey.TRANSACTION_TIMEOUT, 60));
        assertThat(Samples.format().write(combine(modules, yaml).config()))
                .isEqualTo(Samples.format().write(config));
    }

    @Test
    void aBlockMayStandTwice() {
        RouterConfig config = combine("""
                net: [{net: tcp, interfaces: eth0}]
                global: {retry_count: 1}
                net: [{net: o2ib, interfaces: ib0}]
                global: {discovery: 0}
                numa: {range: 7}
                """).config();

        assertThat(Samples.nis(config)).isEqualTo("tcp(eth0) o2ib(ib0)");
        assertThat(config.global().given())
                .isEqualTo(Map.of(GlobalKey.RETRY_COUNT, 1, GlobalKey.DISCOVERY, 0, GlobalKey.NUMA_RANGE, 7));
    }

    @Test
    void theWayAFileWasSavedChangesNothing() {
        List<UnaryOperator<String>> variants = List.of(
                text -> "\uFEFF" + text.replace("\n", "\r\n"),
                text -> text.replace("\n", " \n\n"),
                text -> text.replace(' ', '\t').indent(3),
                text -> text.toUpperCase(Locale.ROOT).replace("ETH", "eth").replace("(IB", "(ib"),
                String::strip);
        String clean = Samples.format().write(combine(MODPROBE, ROUTES).config());

        assertThat(variants)
                .map(variant -> Samples.format()
                        .write(combine(variant.apply(MODPROBE), variant.apply(ROUTES))
                                .config()))
                .containsOnly(clean);
    }

    @Test
    void aFileWithAnyCharacterLeftOutLoadsOrIsRefusedInOneLine() {
        for (String text : List.of(MODPROBE, ROUTES)) {
            for (int i = 0; i < text.length(); i++) {
                try {
                    combine(text.substring(0, i) + text.substring(i + 1), "lnet networks=tcp");
                } catch (ConfigException e) {
                    assertThat(e).hasMessageMatching("1:[0-9]+: .*");
                }
            }
        }
    }
}
