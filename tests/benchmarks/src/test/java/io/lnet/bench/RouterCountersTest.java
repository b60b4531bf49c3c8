package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class RouterCountersTest {
    @Test
    void countersThatDifferFromTheNodesOwnFailTheRun() {
        RouterCounters expected = RouterCounters.expectedAfter(List.of(Results.report(2), Results.report(3)));
        String shown =
                "statistics:\n    errors: 0\n    route_count: 10\n    drop_count: 0\n    route_length: 5000000\n";
        assertThat(RouterCounters.parse(shown)).isEqualTo(expected);
        assertThatThrownBy(() -> RouterCounters.parse(shown.replace("drop_count: 0", "drop_count: 1"))
                        .requireEqualTo(expected))
                .hasMessageContaining("drop_count 1");
    }
}
