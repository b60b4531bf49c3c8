package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.NetId;
import io.lnet.api.NidPattern;
import io.lnet.api.config.ConfigException;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionKeysTest {
    private static SelectionConfig read(String text) {
        return Samples.parse(text).config().selection();
    }

    private static NidPattern nids(String text) {
        return NidPattern.parse(text);
    }

    @Test
    void theNodeAndEachNetMayNameAPolicy() {
        SelectionConfig selection = read("""
                net:
                  - {net type: tcp, interfaces: eth0, policy: weighted}
                  - {net type: tcp1, interfaces: eth1, policy: default}
                global: {policy: not-installed-yet}
                """);

        assertThat(selection.policy()).isEqualTo("not-installed-yet");
        assertThat(selection.netPolicies()).isEqualTo(Map.of(NetId.parse("tcp"), "weighted"));
    }

    @Test
    void readsTheRuleThatLustreExported() {
        assertThat(read(Samples.text("export-backup-2.17")).udsp())
                .containsExactly(new UdspRule.LocalPriority(nids("o2ib"), 0));
    }

    @Test
    void readsEachKindOfRuleInTheOrderOfIdx() {
        assertThat(read("""
                udsp:
                  - {idx: 5, src: 10.0.0.1@tcp, dst: '10.0.1.*@tcp', rte: NA}
                  - {dst: 'o2ib[1-3]', rte: 10.0.0.9@tcp}
                  - {idx: 1, dst: '*@tcp', priority: 4294967295}
                """).udsp())
                .containsExactly(
                        new UdspRule.PeerPriority(nids("*@tcp"), 0xFFFF_FFFFL),
                        new UdspRule.PreferredSource(nids("10.0.0.1@tcp"), nids("10.0.1.*@tcp")),
                        new UdspRule.PreferredGateway(nids("o2ib[1-3]"), nids("10.0.0.9@tcp")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            udsp: [{src: tcp}]                                    | udsp: a rule has src and priority
            udsp: [{src: tcp, rte: 1.1.1.1@tcp}]                  | udsp: a rule has
            udsp: [{src: tcp, dst: tcp, priority: 1}]             | udsp: a rule has
            udsp: [{src: tcp, priority: -1}]                      | priority: '-1' is not a whole number
            udsp: [{src: tcp, priority: 4294967296}]              | priority: '4294967296' is not
            udsp: [{src: tcp, priority: 1, action: {priority: 2}}]| action: duplicate key
            udsp: [{src: tcp, action: {prority: 2}}]              | prority: unknown key
            udsp: [{src: 10.0.1@tcp, priority: 1}]                | src: '10.0.1@tcp' is not a NID range
            global: {policy: two words}                           | policy: a policy's name has
            global: {polcy: adaptive}                             | polcy: unknown key; did you mean 'policy'?
            net: [{net: tcp, interfaces: a, policy: x}, {net: tcp, interfaces: b, policy: y}] | policy: tcp already has
            """)
    void namesTheLineTheKeyAndTheFault(String text, String message) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("lnet.conf:1: " + message);
    }

    @Test
    void refusesTooManyRules() {
        assertThatThrownBy(() -> read("udsp:\n" + "- {src: tcp, priority: 1}\n".repeat(UdspRule.MAX_RULES + 1)))
                .hasMessage("lnet.conf:1026: udsp: more than the limit of 1024 rules");
    }
}
