package io.lnet.router.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Nid;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.admin.PingInfo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PingCodecTest {
    // Captured from Lustre 2.17.0: a router once it forwards and before, a client and a server.
    private static final String ROUTER_NIS = "3930000003000000000000000000090003000000000000000a014d0a00000200dec0aa15"
            + "000000000a024d0a00000500dec0aa1500000000";
    private static final String ROUTER = "676e69701a000000" + ROUTER_NIS;
    private static final String ROUTER_STARTING = "676e69701e000000" + ROUTER_NIS;
    private static final String CLIENT =
            "676e69701e00000039300000020000000000000000000900020000000000000014014d0a00000200dec0aa1500000000";
    private static final String SERVER =
            "676e69701e0000003930000002000000000000000000090002000000000000001e024d0a00000500dec0aa1500000000";

    private static final String WITH_LARGE = "676e69707a0000003930000002000000" + "00000000000009000300000060000000"
            + "0a024d0a00000500dec0aa1500000000" + "dec0aa150c020001fd000000000000000000000000000001"
            + "cefaadde0c020000fd000000000000000000000000000002";

    private static PingInfo decode(byte[] bytes) throws ProtocolViolation {
        return PingCodec.decode(ByteBuffer.wrap(bytes), 200);
    }

    @ParameterizedTest
    @ValueSource(strings = {ROUTER, ROUTER_STARTING, CLIENT, SERVER})
    void kernelBuffersAreEncodedAgainByteForByte(String hex) throws ProtocolViolation {
        assertThat(PingCodec.encode(decode(HexFormat.of().parseHex(hex))))
                .asHexString()
                .isEqualToIgnoringCase(hex);
    }

    @Test
    void aKernelRouterListsItsNis() throws ProtocolViolation {
        List<PingInfo.Ni> nis = List.of(
                new PingInfo.Ni(Nid.parse("10.77.1.10@tcp"), true),
                new PingInfo.Ni(Nid.parse("10.77.2.10@o2ib"), true));
        assertThat(decode(HexFormat.of().parseHex(ROUTER))).isEqualTo(new PingInfo(true, true, true, 3, nis));
    }

    @Property(seed = "988", tries = 200)
    void anyInformationSurvivesInEitherByteOrder(@ForAll("infos") PingInfo info) throws ProtocolViolation {
        byte[] little = PingCodec.encode(info);
        assertThat(decode(little)).isEqualTo(info);
        ByteBuffer in = ByteBuffer.wrap(little).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer big = ByteBuffer.allocate(little.length + 7);
        big.putInt(in.getInt()).putInt(in.getInt() | 0x4000).putInt(in.getInt()).putInt(in.getInt());
        while (in.hasRemaining()) {
            big.putLong(in.getLong()).putInt(in.getInt()).putInt(in.getInt());
        }
        assertThat(decode(big.array())).isEqualTo(info);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, magic",
        "4, 24, without NI statuses",
        "12, 0, 0 NIs",
        "12, -1, 4294967295 NIs",
        "12, 4, too short",
        "16, 1, does not start with 0@lo"
    })
    void anInvalidBufferIsRefusedWithItsFault(int offset, int value, String fault) {
        byte[] bytes = HexFormat.of().parseHex(ROUTER);
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(offset, value);
        assertThatThrownBy(() -> decode(bytes))
                .isInstanceOf(ProtocolViolation.class)
                .hasMessageContaining(fault);
    }

    @Test
    void largeNidsFollowTheOthersAndMayHoldThePrimary() throws ProtocolViolation {
        PingInfo info = new PingInfo(
                true,
                true,
                true,
                3,
                List.of(
                        new PingInfo.Ni(Nid.parse("fd00::1@tcp1"), true),
                        new PingInfo.Ni(Nid.parse("10.77.2.10@o2ib"), true),
                        new PingInfo.Ni(Nid.parse("fd00::2@tcp"), false)));

        assertThat(PingCodec.encode(info)).asHexString().isEqualToIgnoringCase(WITH_LARGE);
        assertThat(decode(HexFormat.of().parseHex(WITH_LARGE))).isEqualTo(info);
    }

    @Test
    void aBigEndianBufferWithOddAddressesIsRead() throws ProtocolViolation {
        String hex = "70696e67000000220000303900000001" + "00090000000000000000000100000000"
                + "15aac0de0d020000" + "11".repeat(17) + "000000"
                + "deadface01100000" + "0102030405ffffff"
                + "15aac0de000200000a000001" + "00000000";
        byte[] bytes = HexFormat.of().parseHex(hex);
        bytes[31] = (byte) (bytes.length - 4);

        assertThat(decode(bytes).nis())
                .map(ni -> ni.nid() + " " + ni.up())
                .containsExactly("0x0102030405@kfi false", "10.0.0.1@tcp true");
    }

    @ParameterizedTest
    @CsvSource({
        "97, 200, may be too low",
        "-1, 200, 4294967295",
        "47, 200, end at 47",
        "95, 200, cut off",
        "74, 200, cut off",
        "96, 3, 4 NIs"
    })
    void invalidLargeEntriesAreRefusedWithTheirFault(int end, int maxEntries, String fault) {
        ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(WITH_LARGE))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(28, end);

        assertThatThrownBy(() -> PingCodec.decode(bytes, maxEntries))
                .isInstanceOf(ProtocolViolation.class)
                .hasMessageContaining(fault);
    }

    @Provide
    Arbitrary<PingInfo> infos() {
        Arbitrary<Boolean> flag = Arbitraries.of(true, false);
        Arbitrary<PingInfo.Ni> ni =
                Combinators.combine(Arbitraries.longs().map(Nid::new), flag).as(PingInfo.Ni::new);
        return Combinators.combine(
                        flag, flag, flag, Arbitraries.integers(), ni.list().ofMaxSize(199))
                .as(PingInfo::new);
    }
}
