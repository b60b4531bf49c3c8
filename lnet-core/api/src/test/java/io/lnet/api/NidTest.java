package io.lnet.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NidTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.1@tcp, 0x000200000A000001, 10.0.0.1@tcp",
        "10.0.0.1@TCP0, 0x000200000A000001, 10.0.0.1@tcp",
        "10.0.0.1, 0x000200000A000001, 10.0.0.1@tcp",
        "192.168.1.2@o2ib3, 0x00050003C0A80102, 192.168.1.2@o2ib3",
        "0@lo, 0x0009000000000000, 0@lo",
        "0xff@kfi1, 0x00100001000000FF, 255@kfi1"
    })
    void textGivesTheValueOnTheWire(String text, long value, String printed) {
        assertThat(Nid.parse(text).value()).isEqualTo(value);
        assertThat(new Nid(value)).hasToString(printed);
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.256@tcp, above 255",
        "10.0.0@tcp, IPv4 address",
        "host@tcp, IPv4 address",
        "1.2.3.4@ib, not a net",
        "1.2.3.4@tcp65536, outside 0-65535",
        "0@lo1, not a net",
        "x@gni, a number"
    })
    void badTextIsRefusedWithItsFault(String text, String fault) {
        assertThatIllegalArgumentException().isThrownBy(() -> Nid.parse(text)).withMessageContaining(fault);
    }

    @Test
    void theWildcardAndUnknownNetsPrintAsLustreDoes() {
        assertThat(Nid.ANY).hasToString("<?>");
        assertThat(new Nid(0x0063_0002_0000_0007L)).hasToString("7@<99:2>");
    }

    @Property(seed = "988", tries = 200)
    void everyNidIsReadBackFromItsText(
            @ForAll NetType type, @ForAll @IntRange(max = 65_535) int number, @ForAll int address) {
        Nid nid = Nid.of(NetId.of(type, type == NetType.LO ? 0 : number), address);
        assertThat(Nid.parse(nid.toString())).isEqualTo(nid);
    }
}
