package io.lnet.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NidPatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp                        | 10.0.0.1@tcp     | true
            tcp                        | 10.0.0.1@tcp1    | false
            tcp*                       | 10.0.0.1@tcp7    | true
            tcp*                       | 10.0.0.1@o2ib    | false
            o2ib[1-5/2]                | 10.0.0.1@o2ib3   | true
            o2ib[1-5/2]                | 10.0.0.1@o2ib4   | false
            *@o2ib1                    | 200.1.2.3@o2ib1  | true
            200.*.[1-3,7].[2-254/2]@tcp| 200.9.7.254@tcp  | true
            200.*.[1-3,7].[2-254/2]@tcp| 200.9.7.253@tcp  | false
            200.*.[1-3,7].[2-254/2]@tcp| 200.9.4.254@tcp  | false
            [300-4294967295]@gni       | 4000000000@gni   | true
            [300-4294967295]@gni       | 299@gni          | false
            """)
    void matchesNetsAndAddresses(String pattern, String nid, boolean matches) {
        assertThat(NidPattern.parse(pattern).matches(Nid.parse(nid))).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *               | is not a net
            10.0.0.1        | is not a net
            10.0.0.1@       | is not a net
            @tcp            | four fields
            tcp1[2]         | both a net number and a range
            tcp[1-65536]    | within 0-65535
            tcp[1           | a list in brackets
            10.0.0.256@tcp  | within 0-255
            """)
    void namesTheFault(String pattern, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NidPattern.parse(pattern))
                .withMessageContaining(cause);
    }
}
