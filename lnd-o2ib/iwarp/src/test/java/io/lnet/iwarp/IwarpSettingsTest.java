package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.io.Platform;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.verbs.Device;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"segment_size", "segment.bytes"})
    void aMisspeltKeyIsRefusedWithTheKnownOnes(String key) {
        assertThatThrownBy(() -> IwarpSettings.from(Map.of(key, "1428")))
                .hasMessage("iWARP setting " + key + " is unknown; use crc, mpa_revision, segment_bytes");
    }

    @Test
    void badSettingsAtTheStartKeepNisPendingUntilTheyAreMended() throws Exception {
        try (SimulatedNetwork network = new SimulatedNetwork(988)) {
            Platform host = network.addHost(1);
            IwarpProvider provider = new IwarpProvider(Map.of("crc", "perhaps"));

            assertThatThrownBy(() -> provider.open(host, SimulatedNetwork.ip("127.0.1.1")))
                    .isInstanceOf(NiUnavailableException.class)
                    .hasMessage("iWARP setting crc is 'perhaps'; use true or false in io.lnet.iwarp.cfg");

            provider.reconfigure(Map.of("crc", "true"));
            Device device = network.call(host.control(), () -> provider.open(host, SimulatedNetwork.ip("127.0.1.1")));
            network.run(host.control(), device::close);
        }
    }
}
