package io.lnet.network.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.verbs.PortCounters;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass(name = "{0}, {1} loops")
@CsvSource("adapter, 4")
class PortErrorsTest extends BadPathFixture {
    private void sendWhileTheSecondPortCounts(int seconds, int packetsEachSecond, int errorsEachSecond) {
        for (int i = 0; i < seconds; i++) {
            cluster.portCounters.merge(
                    Cluster.address(second),
                    new PortCounters(packetsEachSecond, errorsEachSecond),
                    (sum, more) -> new PortCounters(sum.packets() + more.packets(), sum.errors() + more.errors()));
            send(Duration.ofSeconds(1), 256, server);
        }
    }

    @Test
    void aPortThatDamagesPacketsIsLeftWithinFiveSecondsAndUsedAgainWhenItIsClean() {
        sendWhileTheSecondPortCounts(5, 1000, 10);
        long before = putsBy(second);

        sendWhileTheSecondPortCounts(10, 1000, 10);

        assertThat(putsBy(second)).isEqualTo(before);
        assertThat(ni(second).health().value()).isEqualTo(500);
        sendWhileTheSecondPortCounts(6, 1000, 0);
        assertBothRailsCarryHalf();
    }

    @Test
    void strayErrorsAndClearedCountersChangeNothing() {
        long before = putsBy(second);

        sendWhileTheSecondPortCounts(3, 10, 2);
        sendWhileTheSecondPortCounts(3, 1_000_000, 100);
        cluster.portCounters.clear();
        sendWhileTheSecondPortCounts(3, 1000, 0);

        assertThat(putsBy(second) - before).isEqualTo(900);
    }
}
