package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class DropsTest {
    @Test
    void onlyReasonsThatRoseAreShown() {
        Drops now = Drops.parse("""
                statistics:
                    drop_count: 9
                    drop_reasons:
                        no_route: 2
                        peer_down: 0
                        peer_stalled: 7
                    later_key: 5
                """);
        assertThat(now.total()).isEqualTo(9);
        assertThat(now.since(new Drops(Map.of("no_route", 2L)))).hasToString("7 peer_stalled");
        assertThat(now.since(now)).isEqualTo(Drops.NONE);
    }

    @Test
    void outputWithoutReasonsDoesNotPassForNoDrops() {
        assertThatThrownBy(() -> Drops.parse("statistics:\n    drop_count: 9\n"))
                .isInstanceOf(Failure.class);
    }
}
