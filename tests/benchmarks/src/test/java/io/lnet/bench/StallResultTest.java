package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StallResultTest {
    @Test
    void aSecondsStallALossOrAFaultMissesTheTarget() {
        assertThat(line(999, 0, "")).contains(" 999 ").doesNotContain("MISSED");
        assertThat(line(1000, 0, "")).endsWith("MISSED");
        assertThat(line(5, 1, "")).endsWith("MISSED");
        assertThat(line(5, 0, "stuck")).endsWith("MISSED: stuck");
    }

    private static String line(int stallMs, int lost, String fault) {
        Map<Bystanders.Kind, Duration> stalls = Map.of(
                Bystanders.Kind.SAME_SENDER, Duration.ofMillis(2), Bystanders.Kind.PINGS, Duration.ofMillis(stallMs));
        return new StallResult(new StallCase(Trouble.BULK, "tcp", 40, 8), stalls, lost, 0, 0, Drops.NONE, fault).line();
    }
}
