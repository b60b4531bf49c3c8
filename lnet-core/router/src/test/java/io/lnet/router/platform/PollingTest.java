package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class PollingTest {
    private static final long LIMIT_NS = 50_000;
    private static final int WAITS = 1600;

    private final Polling polling = new Polling();

    PollingTest() {
        polling.limit(LIMIT_NS);
    }

    @Test
    void aLoopWhoseWorkComesSoonPollsBeforeEveryWait() {
        assertThat(pollsWhere(wait -> true)).isEqualTo(WAITS);
    }

    @Test
    void aLoopWhoseWorkComesLatePollsOnlyForATrialHoweverBusyItWas() {
        pollsWhere(wait -> true);

        assertThat(pollsWhere(wait -> false)).isBetween(WAITS / 16, WAITS / 16 + 4);
    }

    @Test
    void oneTrialThatFindsWorkBringsPollingBack() {
        pollsWhere(wait -> false);

        assertThat(pollsWhere(wait -> true)).isGreaterThan(WAITS - 16);
    }

    @Test
    void everyOtherPollMayFail() {
        pollsWhere(wait -> true);

        assertThat(pollsWhere(wait -> wait % 2 == 0)).isEqualTo(WAITS);
    }

    @Test
    void itDoesNotPollWhileASocketAwaitsALargePayload() {
        polling.countAwaitedPayloads(1);
        assertThat(pollsWhere(wait -> true)).isZero();

        polling.countAwaitedPayloads(-1);
        assertThat(pollsWhere(wait -> true)).isEqualTo(WAITS);
    }

    @Test
    void aLimitOfZeroEndsIt() {
        pollsWhere(wait -> true);
        polling.limit(0);

        assertThat(pollsWhere(wait -> true)).isZero();
    }

    private int pollsWhere(IntPredicate workComesSoon) {
        int polls = 0;
        for (int wait = 0; wait < WAITS; wait++) {
            if (polling.nextPollNs() > 0) {
                polls++;
                polling.ended(workComesSoon.test(wait));
            }
        }
        return polls;
    }
}
