package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.testkit.traffic.Errors;
import io.lnet.testkit.traffic.Fault;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TallyTest {
    @Test
    void wrongBytesAndWrongLengthsAreDamageAndEveryOtherFaultIsCounted() {
        Map<Fault, Long> counts = Map.of(
                Fault.CORRUPT, 1L, Fault.WRONG_LENGTH, 2L, Fault.DOUBLED, 4L, Fault.FAILED, 8L, Fault.REFUSED, 16L);

        assertThat(Tally.of(5, 6, new Errors(counts, List.of()))).isEqualTo(new Tally(5, 6, 24, 4, 3));
    }

    @Test
    void theLastWholeLineOfTheOutputCounts() {
        Tally last = new Tally(10, 20, 3, 2, 1);

        assertThat(Tally.lastIn(Tally.NONE.line() + "\n" + last.line() + "\nWARN a log line\ntally 11 2"))
                .isEqualTo(last);
        assertThat(Tally.lastIn("tally 1")).isEqualTo(Tally.NONE);
    }
}
