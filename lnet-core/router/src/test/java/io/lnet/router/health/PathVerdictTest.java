package io.lnet.router.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.io.PathSignals;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PathVerdictTest {
    private static final long PERIOD_NS = 200_000_000;

    private final PathVerdict verdict = new PathVerdict();
    private long nowNs;

    private void sample(int segments, int retransmissions, int timeouts) {
        PathSignals signals = new PathSignals();
        signals.addTraffic(1000L * (segments - retransmissions), segments, retransmissions);
        signals.addWait(0, timeouts);
        nowNs += PERIOD_NS;
        verdict.sample(signals, nowNs);
    }

    /** Returns the seconds for which it rested. */
    private long failAndRecover() {
        sample(2, 2, 2);
        long failedNs = nowNs;
        while (!verdict.wantsProbes(nowNs)) {
            sample(0, 0, 0);
        }
        long restedNs = nowNs - failedNs;
        while (verdict.wantsProbes(nowNs)) {
            verdict.probeEnded(true, nowNs);
        }
        sample(60, 0, 0);
        assertThat(verdict.health()).isEqualTo(1000);
        return restedNs / 1_000_000_000;
    }

    @Test
    void congestionAndASingleTimeoutAreNoFault() {
        for (int i = 0; i < 100; i++) {
            sample(50_000, 1000, i % 2);
            assertThat(verdict.health()).isEqualTo(1000);
        }
    }

    @Test
    void aLongCleanPastDoesNotHideALossThatThrottlesTheTraffic() {
        for (int i = 0; i < 100; i++) {
            sample(1_000_000, 0, 0);
        }
        for (int i = 0; i < 5; i++) {
            sample(20, 3, 0);
        }
        assertThat(verdict.health()).isEqualTo(500);
    }

    @Test
    void eachRelapseDoublesTheRestUntilThePathHasBeenGoodForAMinute() {
        List<Long> rests = Stream.generate(this::failAndRecover).limit(8).toList();
        assertThat(rests).containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 64L, 64L);

        nowNs += 300 * PERIOD_NS;
        assertThat(failAndRecover()).isEqualTo(1);
    }
}
