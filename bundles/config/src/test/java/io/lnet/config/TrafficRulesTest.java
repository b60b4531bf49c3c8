package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.RateLimit;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.TrafficRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficRulesTest {
    private static TrafficRules rules(String text) {
        return Samples.parse(text).config().rules();
    }

    @ParameterizedTest
    @CsvSource({
        "500M, 524288000, 500M",
        "500 MB/s, 524288000, 500M",
        "1.5GiB, 1610612736, 1536M",
        "2g, 2147483648, 2G",
        "1025, 1025, 1025",
        "1T, 1099511627776, 1T"
    })
    void aRateIsReadAsPeopleWriteIt(String written, long bytes, String shown) {
        RateLimit limit =
                rules("limit:\n- nid: tcp\n  rate: " + written).limits().getFirst();

        assertThat(limit.bytesPerSecond()).isEqualTo(bytes);
        assertThat(limit.rate()).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limit: [{nid: tcp, rate: 10Gb}]            | rate: '10Gb' is not a rate in bytes
            limit: [{nid: tcp, rate: 0}]               | rate: a rate is from 1K to 1T
            limit: [{nid: tcp, rte: 1M}]               | did you mean 'rate'?
            limit: [{rate: 1M}]                        | 'nid' is missing
            access: [{net: o2ib}]                      | 'allow' or 'deny' is missing
            access: [{net: o2ib, allow: []}]           | allow: names no NID
            access: [{net: 10.0.0.1@tcp, allow: tcp}]  | net: '10.0.0.1@tcp' is not a net
            access: [{net: o2ib, deny: 10.0.0.300@tcp}] | deny:
            """)
    void aBadRuleIsRefusedWithItsPlace(String text, String cause) {
        assertThatThrownBy(() -> rules(text))
                .hasMessageStartingWith("lnet.conf:1: ")
                .hasMessageContaining(cause);
    }

    @Test
    void rulesSurviveSavingAndAnImportOfSomethingElseUntilTheyAreDeleted() {
        String text = """
                limit: [{nid: '10.0.[1-4].*@tcp', rate: 1G}]
                access:
                  - net: o2ib
                    allow: [tcp1, '*@tcp2']
                    deny: 10.0.0.7@tcp1
                """;
        RouterConfig config = Samples.parse(text).config();
        LustreFormat format = Samples.format();

        assertThat(config.rules().access()).hasSize(3);
        assertThat(rules(format.write(config))).isEqualTo(config.rules());
        assertThat(format.addition(new ConfigSource("other", "global: {retry_count: 3}"))
                        .edit()
                        .apply(config)
                        .rules())
                .isEqualTo(config.rules());
        assertThat(format.deletion(new ConfigSource("same", text))
                        .edit()
                        .apply(config)
                        .rules())
                .isEqualTo(TrafficRules.NONE);
    }
}
