package io.lnet.config;

import static io.lnet.config.Samples.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lnet.api.config.ConfigException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
    private static final String ROUTER = Samples.text("router");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            routing:            | routnig:            | 28: routnig: unknown key; did you mean 'routing'?
            net type: tcp       | net typ: tcp        | 3: net typ: unknown key; did you mean 'net type'?
            peer_credits: 32    | peer_credit: 32     | 14: peer_credit: unknown key; did you mean 'peer_credits'?
            hop: 2              | distance: 2         | 21: distance: unknown key; the keys at this indentation are net,
            peer_credits: 32    | peer_credits: 0     | 14: peer_credits: '0' is not a whole number from 1
            peer_credits: 32    | CREDITS: 32         | 15: credits: duplicate key; it is already set on line 14
            concurrent_sends: 64| credits: 64         | 17: credits: duplicate key
            concurrent_sends: 64| concurent_sends: 64 | 17: concurent_sends: unknown key; did you mean 'concurrent_sends'?
            concurrent_sends: 64| conns_per_peer: 500 | 17: conns_per_peer: '500' is not a whole number from 0 to 127
            1: ib1              | 1: ib0              | 12: local NI(s): o2ib1(ib0) is already set at lnet.conf:11
            1: ib1              | 1: 10.0.0.300       | 12: interfaces: '10.0.0.300@o2ib1' is not a NID
            1: ib1              | 1: ib1,ib2          | 12: interfaces: 'ib1,ib2' is not one IP address or one
            1: ib1              | tunables: x         | 12: tunables: expected a numbered interface
            1: ib1              | 1: "a\\eb"          | 12: interfaces: 'a?b' holds a control character
            0: eth0             | 0: 10.1.0.2         | 7: interfaces: 10.1.0.2 is not the address of nid 10.1.0.1@tcp
            10.1.0.1@tcp        | 10.1.0.1@tcp1       | 5: nid: 10.1.0.1@tcp1 is not on net tcp
            net type: tcp       | net type: tpc       | 3: net type: 'tpc' is not a net
            hop: 2              | hop: 0              | 21: hop: '0' is not a whole number from 1 to 255
            hop: 2              | hop:                | 21: hop: has no value
            hop: 2              | hop: [2]            | 21: hop: expected one value
            hop: 2              | hop: "2             | 21: hop: broken YAML
            hop: 2              | hop 2               | 21: line: broken YAML
            `    large`         | `\tlarge`           | 32: large: broken YAML: indent with spaces, not tabs
            `    large`         | `   large`          | 32: large: broken YAML
            0.[8-9]@o2ib1       | *.*@o2ib1           | 20: gateway: '10.2.*.*@o2ib1' stands for more than 1024 NIDs
            gateway:            | state:              | 19: route: 'gateway' is missing
            Multi-Rail: True    | Multi-Rail: False   | 24: Multi-Rail: peer 10.2.0.20@o2ib1 has several NIDs
            enable: 1           | enable: 2           | 29: enable: '2' is not one of 0, 1
            enable: 1           | enable:1            | 28: routing: expected 'enable: 1'
            enable: 1           | large: 1            | 32: large: duplicate key; it is already set on line 29
            tiny: 0             | tiny: -5            | 31: tiny: '-5' is not a whole number
            global:             | ip2nets:            | 34: transaction_timeout: unknown key
            """)
    void namesTheFileLineAndKey(String good, String bad, String message) {
        assertRefused(ROUTER.replace(good, bad), "lnet.conf:" + message);
    }

    @Test
    void refusesDeepNesting() {
        assertRefused("net: " + "[".repeat(50_000), "lnet.conf:1: net: nested deeper than the limit of 32");
        assertRefused("- ".repeat(30_000), "lnet.conf:1: line: nested deeper");
    }

    @Test
    void refusesAListThatContainsItself() {
        assertRefused("net: &a [*a]", "lnet.conf:1: net: expected 'key: value' lines");
    }

    @Test
    void namesTheLineOfFaultsThatTheYamlLibraryGivesNoPlace() {
        assertRefused("\nnet: \"\\UFFFFFFFF\"", "lnet.conf:2: net: broken YAML");
        assertRefused("\nnet: \uFFFE", "lnet.conf:2: line: not text");
    }

    @Test
    void refusesTooManyAliases() {
        assertRefused("net:\n- &a {}\n- [" + "*a,".repeat(60) + "]", "lnet.conf: YAML: Number of aliases");
    }

    @Test
    void refusesRangesThatTogetherPassTheLimit() {
        String peers = IntStream.range(0, 100)
                .mapToObj(n -> "- peer ni: 10." + n + ".[0-3].*@tcp\n")
                .collect(Collectors.joining());

        assertRefused("peer:\n" + peers, "lnet.conf:99: peer ni: the file names more than the limit of 100000");
    }

    @Test
    void refusesBinaryDataAndEndlessLines() {
        assertRefused("net:\n\0", "lnet.conf:2: line: not text");
        assertRefused("x".repeat(70_000), "lnet.conf:1: line: longer than the limit");
    }

    @Property(seed = "988", tries = 1000)
    void aDamagedFileLoadsOrIsRefusedInOneLine(
            @ForAll @IntRange(max = 700) int at,
            @ForAll @IntRange(max = 5) int removed,
            @ForAll
                    @StringLength(max = 4)
                    @Chars({
                        ' ', '\n', '\t', ':', '-', '[', ']', '{', '"', '\\', 'U', '*', '&', '!', '%', '?', '|', '0',
                        '@', ','
                    })
                    String added) {
        int start = at % (ROUTER.length() - removed);
        Throwable thrown =
                catchThrowable(() -> parse(ROUTER.substring(0, start) + added + ROUTER.substring(start + removed)));

        if (thrown != null) {
            assertThat(thrown).isInstanceOf(ConfigException.class).hasMessageMatching("lnet.conf:[0-9]+: .*");
        }
    }

    private static void assertRefused(String text, String message) {
        assertThatExceptionOfType(ConfigException.class)
                .isThrownBy(() -> parse(text))
                .withMessageStartingWith(message);
    }
}
