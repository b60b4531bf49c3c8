package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TextReportTest {
    @Test
    void theTablesShowOnlyTheBestHaProxyAndNoCpuTimeWithoutARelay() {
        assertThat(TextReport.of(Results.comparison(Scenario.ALL.getFirst()))).isEqualToIgnoringWhitespace("""
                1 MiB PUTs, 8 in flight   MB/s, more is better          x HAProxy
                  router                  400 (100-900)                 3.00 (0.50-4.00)
                  fast                    200 (100-300)                 1
                  direct                  1000 (1000-1000)              5.00 (3.33-10.00)

                1 MiB PUTs, 8 in flight   CPU ns/byte, less is better   x HAProxy
                  router                  1.25 (0.56-5.00)              0.33 (0.25-2.00)
                  fast                    2.50 (1.67-5.00)              1
                """);
    }

    @Test
    void aFigureStandsWithItsRatioAndItsBaseline() {
        assertThat(TextReport.of(Part.PEERS, List.of(Results.COST)))
                .contains("2.00 (1.00-3.00) x few, 8.00 (1.00-10.00)");
    }
}
