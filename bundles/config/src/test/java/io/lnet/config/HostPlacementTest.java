package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.NiConfig;
import io.lnet.config.model.InstalledLnds;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a file says of the host's CPU partitions and Omni-Path adapters. */
class HostPlacementTest {
    private static final String OPA = """
            alias ko2iblnd-opa ko2iblnd
            options ko2iblnd-opa peer_credits=32 conns_per_peer=4
            options ko2iblnd peer_credits=16 credits=512
            options lnet networks=o2ib
            """;

    @TempDir
    Path sys;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            options lnet networks="tcp(eth0[0,1],eth1)[2-6/2],o2ib[3]"                | [[0, 1], [2, 4, 6], [3]]
            options lnet ip2nets="tcp(eth0)[1] 10.1.0.*"                              | [[1]]
            net: [{net type: tcp, local NI(s): [{interfaces: eth0, CPT: "[1, 0]"}]}]  | [[0, 1]]
            net: [{net type: tcp, local NI(s): [{interfaces: eth0, CPT: [0, 2-3]}]}]  | [[0, 2, 3]]
            net: [{net type: tcp, CPT: 1, local NI(s): [{interfaces: eth0}]}]         | [[1]]
            ip2nets: [{net-spec: tcp, interfaces: eth0, CPT: "[1]"}]                  | [[1]]
            """)
    void aCptIsReadInEachDialectAndSurvivesASave(String text, String partitions) {
        RouterConfig config = Samples.combine(text).config();
        RouterConfig saved = Samples.combine(Samples.format().write(config)).config();

        assertThat(config.nis()).map(NiConfig::partitions).hasToString(partitions);
        assertThat(saved.nis()).map(NiConfig::partitions).hasToString(partitions);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[one]", "[3-1]", "[99999]"})
    void aBadCptIsNamed(String list) {
        assertThatThrownBy(() -> Samples.combine("options lnet networks=tcp(eth0)" + list))
                .hasMessageContaining("'" + list + "' is not a list of numbers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "'[]'"})
    void anEmptyCptIsRefused(String list) {
        assertThatThrownBy(() ->
                        Samples.combine("net: [{net type: tcp, local NI(s): [{interfaces: eth0, CPT: " + list + "}]}]"))
                .hasMessageContaining("the list is empty");
    }

    @ParameterizedTest
    @CsvSource({
        "class/infiniband/hfi1_0, 32",
        "class/infiniband/qib0, 32",
        "module/hfi1, 32",
        "class/infiniband/mlx5_0, 16"
    })
    void theOptionsOfTheAliasApplyOnOmniPathAlone(String present, int peerCredits) throws IOException {
        Files.createDirectories(sys.resolve(present));

        ParsedConfig parsed = new LustreFormat(List.of(), List::of, sys, InstalledLnds::outsideAContainer)
                .parse(List.of(new ConfigSource("1", OPA)));

        NiConfig ni = parsed.config().nis().getFirst();
        assertThat(ni.tunables().peerCredits()).isEqualTo(peerCredits);
        assertThat(ni.tunables().credits()).isEqualTo(512);
        assertThat(ni.lndTunables()).hasSize(peerCredits == 32 ? 1 : 0);
        assertThat(parsed.warnings()).hasSize(peerCredits == 32 ? 0 : 1);
    }
}
