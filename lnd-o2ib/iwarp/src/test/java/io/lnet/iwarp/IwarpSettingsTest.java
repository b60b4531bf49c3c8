package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IwarpSettingsTest {
    @Test
    void propertiesReplaceTheDefaults() {
        assertThat(IwarpSettings.from(Map.of("component.id", 1L))).isEqualTo(IwarpSettings.DEFAULTS);
        assertThat(IwarpSettings.from(Map.of("crc", "true ", "mpa_revision", 1, "segment_bytes", "1428")))
                .isEqualTo(new IwarpSettings(true, 1, 1428));
    }

    @ParameterizedTest
    @CsvSource({"crc, yes", "mpa_revision, 3", "segment_bytes, 64749", "segment_bytes, 127", "segment_bytes, 32k"})
    void aBadValueIsRefusedByName(String key, String value) {
        assertThatThrownBy(() -> IwarpSettings.from(Map.of(key, value))).hasMessageContainingAll(key, value, "use ");
    }

    @Test
    void aMisspeltKeyIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> IwarpSettings.from(Map.of("segment_size", "1428")))
                .hasMessage("iWARP setting segment_size is unknown; use crc, mpa_revision, segment_bytes");
    }
}
