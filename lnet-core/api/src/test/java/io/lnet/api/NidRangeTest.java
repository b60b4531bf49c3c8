package io.lnet.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NidRangeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.0.0.1                           | 10.0.0.1@tcp
            10.0.[1,3].[2-7/4]@O2IB1           | 10.0.1.2@o2ib1 10.0.1.6@o2ib1 10.0.3.2@o2ib1 10.0.3.6@o2ib1
            200.0.0.[1, 2]@tcp, 200.0.0.2@tcp  | 200.0.0.1@tcp 200.0.0.2@tcp
            [7-8]@gni 10.0.0.9@tcp2            | 7@gni 8@gni 10.0.0.9@tcp2
            """)
    void expandsInOrderWithoutRepeats(String range, String nids) {
        assertThat(NidRange.expand(range)).map(Nid::toString).containsExactly(nids.split(" "));
    }

    @Test
    void expandsUpToTheLimit() {
        assertThat(NidRange.expand("10.0.[0-3].*@tcp")).hasSize(1024);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.*.*.*@tcp                    | more than 1024
            , ,                            | names no NID
            *@gni                          | more than 1024
            10.0.[0-3].*@tcp 10.1.0.1@tcp  | more than 1024
            10.0.0.[9-2]@tcp               | count upwards
            10.0.0.[1-256]@tcp             | within 0-255
            10.0.0.[1-9/0]@tcp             | count upwards
            10.0.0.[]@tcp                  | is not N
            10.0.0.[1-2@tcp                | a list in brackets
            10.0.0.0.[1-8]@tcp             | four fields
            10.0.0.[1-2]@tpc               | is not a net
            """)
    void namesTheFault(String range, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NidRange.expand(range))
                .withMessageContaining(cause);
    }
}
