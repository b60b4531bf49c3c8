package io.lnet.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LargeNidTest {
    private static final NetId TCP = NetId.parse("tcp");

    @ParameterizedTest
    @CsvSource({
        "fd00::1@tcp3, 0c020003fd000000000000000000000000000001",
        "1:2:3:4:5:6:7:8@tcp, 0c02000000010002000300040005000600070008",
        "::@tcp, 0c02000000000000000000000000000000000000",
        "10.0.0.1@o2ib1, 000500010a000001000000000000000000000000",
        "0x0102030405@kfi, 0110000001020304050000000000000000000000",
        "<?>, ffffffffffffffffffffffffffffffffffffffff"
    })
    void theLargeFormIsLustres(String text, String hex) {
        Nid nid = Nid.fromLargeBytes(HexFormat.of().parseHex(hex));

        assertThat(nid).hasToString(text);
        assertThat(nid.toLargeBytes()).asHexString().isEqualToIgnoringCase(hex);
    }

    @ParameterizedTest
    @CsvSource({
        "FD00:0:0:0:0:0:0:0001@tcp0, fd00::1@tcp",
        "fd00::, fd00::@tcp",
        "0:0:1:0:0:0:2:0@tcp, 0:0:1::2:0@tcp",
        "1:0:0:2:3:0:0:4@tcp, 1::2:3:0:0:4@tcp",
        "1::3:4:5:6:7:8@tcp, 1:0:3:4:5:6:7:8@tcp",
        "64:ff9b::10.0.0.1@tcp, 64:ff9b::a00:1@tcp"
    })
    void anIpv6NidIsShownInItsShortestForm(String typed, String shown) {
        assertThat(Nid.parse(typed)).hasToString(shown).isEqualTo(Nid.parse(shown));
    }

    @ParameterizedTest
    @CsvSource({
        "fd00:::1@tcp, not an IPv6 address",
        "fe80::1%eth0@tcp, %zone",
        "[fd00::1]@tcp, brackets",
        "::ffff:10.0.0.1@tcp, IPv4 address 10.0.0.1",
        "fd00::1@kfi, expected a number"
    })
    void badTextIsRefusedWithItsFault(String text, String fault) {
        assertThatThrownBy(() -> Nid.parse(text)).hasMessageContainingAll(text, fault);
    }

    @ParameterizedTest
    @CsvSource({
        "0d02000000000000000000000000000000000000, 17 bytes",
        "000200000a000001800000000000000000000000, more after",
        "0b02000000000000000000000000000000000001, more after"
    })
    void aMalformedNidMakesItsHeaderIllegal(String hex, String fault) {
        byte[] bytes = Arrays.copyOf(HexFormat.of().parseHex(hex), Header.LARGE_BYTES);

        assertThatThrownBy(() -> new Header().readLargeFrom(MemorySegment.ofArray(bytes), 0))
                .isInstanceOf(ProtocolViolation.class)
                .hasMessageContaining(fault);
    }

    @Property(seed = "988", tries = 200)
    void orderAndEqualityAreThoseOfTheBytes(
            @ForAll @Size(16) byte[] address, @ForAll @IntRange(max = 15) int at, @ForAll byte changed) {
        Nid one = Nid.of(TCP, address);
        address[at] = changed;
        Nid other = Nid.of(TCP, address);

        int order = Arrays.compareUnsigned(one.toLargeBytes(), other.toLargeBytes());
        assertThat(Integer.signum(one.compareTo(other))).isEqualTo(Integer.signum(order));
        assertThat(one.equals(other)).isEqualTo(order == 0);
        assertThat(other.ipAddress().getAddress()).isEqualTo(address);
    }

    @Test
    void aLargeNidIsNeverTakenForTheIpv4OneThatItStartsWith() {
        Nid large = Nid.parse("a00:1::@tcp");

        assertThat(large).isNotEqualTo(Nid.parse("10.0.0.1@tcp")).isGreaterThan(Nid.parse("255.0.0.1@tcp9"));
        assertThatThrownBy(() -> new Header().source(large).writeTo(MemorySegment.ofArray(new byte[Header.BYTES]), 0))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("a00:1::@tcp");
    }

    @Property(seed = "988", tries = 50)
    void theTwoFormsOfAHeaderDifferOnlyInTheirNids(@ForAll @Size(Header.BYTES) byte[] small) throws ProtocolViolation {
        Nid to = Nid.parse("fd00::2@tcp1");
        Nid from = Nid.parse("10.0.0.1@o2ib");
        Header header = new Header().readFrom(MemorySegment.ofArray(small), 0);
        byte[] large = new byte[Header.LARGE_BYTES];

        header.destination(to).source(from).writeLargeTo(MemorySegment.ofArray(large), 0);

        assertThat(Arrays.copyOfRange(large, 0, 20)).isEqualTo(to.toLargeBytes());
        assertThat(Arrays.copyOfRange(large, 20, 40)).isEqualTo(from.toLargeBytes());
        assertThat(Arrays.copyOfRange(large, 40, 96)).isEqualTo(Arrays.copyOfRange(small, 16, 72));
        byte[] again = new byte[Header.LARGE_BYTES];
        new Header()
                .copyFrom(new Header().readLargeFrom(MemorySegment.ofArray(large), 0))
                .writeLargeTo(MemorySegment.ofArray(again), 0);
        assertThat(again).isEqualTo(large);
    }

    @ParameterizedTest
    @CsvSource({
        "*@tcp, fd00::1@tcp, true",
        "tcp, fd00::1@tcp, true",
        "*.*.*.*@tcp, fd00::1@tcp, false",
        "fd00::1@tcp[0-2], fd00::1@tcp2, true",
        "fd00::1@tcp, fd00::1@tcp2, false",
        "fd00::1@tcp, fd00::@tcp, false",
        "fd00:0:0:1::/64@tcp, fd00::1:ffff:0:0:9@tcp, true",
        "fd00:0:0:1::/64@tcp, fd00::9@tcp, false",
        "fd00::/65@tcp, fd00::8000:0:0:0@tcp, false",
        "::/0@tcp, 10.0.0.1@tcp, false",
        "10.0.0.0/23@o2ib, 10.0.1.9@o2ib, true",
        "10.0.0.0/23@o2ib, 10.0.2.0@o2ib, false"
    })
    void aPatternMatchesBySubnet(String pattern, String nid, boolean matches) {
        assertThat(NidPattern.parse(pattern).matches(Nid.parse(nid))).isEqualTo(matches);
    }

    @Test
    void aRangeListsIpv6NidsAndSubnets() {
        assertThat(NidRange.expand("fd00::9@tcp,fd00::ff/127@tcp1 10.0.0.4/31@tcp 10.0.0.[1-3/2]@tcp"))
                .map(Nid::toString)
                .containsExactly(
                        "fd00::9@tcp",
                        "fd00::fe@tcp1",
                        "fd00::ff@tcp1",
                        "10.0.0.4@tcp",
                        "10.0.0.5@tcp",
                        "10.0.0.1@tcp",
                        "10.0.0.3@tcp");
    }

    @ParameterizedTest
    @CsvSource({"::/0@tcp, more than 1024", "fd00::/129@tcp, from 0 to 128", "fd00::[1-2]@tcp, ranges", "1/8@gni, no IP"
    })
    void aBadRangeIsRefusedWithItsFault(String range, String fault) {
        assertThatThrownBy(() -> NidRange.expand(range)).hasMessageContaining(fault);
    }

    @ParameterizedTest
    @CsvSource({"fd00::1@o2ib, only tcp nets", "fe80::1@tcp, link-local", "::@tcp, unicast"})
    void anNiRefusesAnAddressThatCannotWork(String nid, String fault) {
        assertThatThrownBy(() -> NiConfig.of(Nid.parse(nid)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(fault);
    }
}
