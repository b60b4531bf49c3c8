package io.lnet.api.lnd.tunables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TunableTableTest {
    private static final String DECLARATION = """
            format 1
            # key | values | default | meaning
            depth | 1..64 | 8 | How deep | and why.
            fast | flag | no | Whether to hurry.
            mode | plain, fancy | plain | How.
            kernel-only nscheds
            alias style mode
            """;
    private static final NiConfig NI = NiConfig.of(Nid.parse("1@kfi"));

    private static TunableTable read(String text) throws IOException {
        return TunableTable.read(
                NetType.KFI, "kfi.tunables", new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void defaultsFillInAndValuesGetTheirUsualSpelling() throws IOException {
        NiConfig ni = NI.withLndTunable("style", " Fancy")
                .withLndTunable("fast", "on")
                .withLndTunable("nscheds", "x");

        assertThat(read(DECLARATION).valuesOf(ni).inForce())
                .containsExactly(Map.entry("depth", "8"), Map.entry("fast", "1"), Map.entry("mode", "fancy"));
    }

    @Test
    void aDeclarationAsAnEditorSavesItMeansTheSame() throws IOException {
        assertThat(read("\uFEFF"
                        + DECLARATION
                                .replace(" | ", "\t|  ")
                                .replace("deep\t|  and", "deep | and")
                                .replace("\n", " \r\n\r\n")))
                .isEqualTo(read(DECLARATION));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "depth; 65; depth: '65' is not a whole number from 1 to 64",
                "mode; odd; mode: 'odd' is not plain or fancy",
                "speed; 1; speed: unknown LND tunable"
            })
    void aBadSettingIsRefusedByName(String key, String value, String refusal) {
        assertThatThrownBy(() -> read(DECLARATION).valuesOf(NI.withLndTunable(key, value)))
                .hasMessageContaining(refusal);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "max-depth | 1..64 | 8 | How deep.; kfi.tunables:1: max-depth: a name has only",
                "format 2; kfi.tunables:1: format: not a line of format 1",
                "depth | 1..64 | 8; kfi.tunables:1: depth: expected key | values",
                "depth | 1..64 | 0 | How deep.; kfi.tunables:1: depth: '0' is not"
            })
    void aBadDeclarationIsRefusedWithItsLine(String line, String refusal) {
        assertThatThrownBy(() -> read(line)).hasMessageContaining(refusal);
    }
}
