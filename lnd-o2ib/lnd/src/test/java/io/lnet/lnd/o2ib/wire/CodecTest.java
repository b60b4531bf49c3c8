package io.lnet.lnd.o2ib.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CodecTest {
    private final byte[] bytes = new byte[Frame.MAX_BYTES];
    private final MemorySegment memory = MemorySegment.ofArray(bytes);

    private static ByteOrder order(boolean big) {
        return big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    private Frame start(FrameType type, boolean big) {
        return new Frame().start(memory, 0, type, order(big));
    }

    private Frame read(int length) throws ProtocolViolation {
        return new Frame().read(memory, 0, length);
    }

    @Property(seed = "988")
    void everyTypeRoundTripsInEitherOrder(
            @ForAll FrameType type,
            @ForAll boolean big,
            @ForAll @IntRange(max = 255) int credits,
            @ForAll @IntRange(min = 1, max = 257) int fragments,
            @ForAll long word,
            @ForAll int number)
            throws ProtocolViolation {
        Frame out = start(type, big).credits(credits).source(word, word + 1).destination(word + 2, word + 3);
        out.cookie(word + 4);
        if (type == FrameType.PUT_ACK) {
            out.sinkCookie(word + 5);
        } else {
            out.status(number);
        }
        if (type.hasDescriptor()) {
            out.descriptor(number, fragments);
            for (int i = 0; i < fragments; i++) {
                out.fragment(i, word + i, 0xFFFF_FFFFL - i);
            }
        }

        Frame in = read(out.sign().length());

        assertThat(in.type()).isEqualTo(type);
        assertThat(in.order()).isEqualTo(order(big));
        assertThat(in.credits()).isEqualTo(credits);
        assertThat(new long[] {in.sourceNid(), in.sourceStamp(), in.destinationNid(), in.destinationStamp(), in.cookie()
                })
                .containsExactly(word, word + 1, word + 2, word + 3, word + 4);
        if (type == FrameType.PUT_ACK) {
            assertThat(in.sinkCookie()).isEqualTo(word + 5);
        } else {
            assertThat(in.status()).isEqualTo(number);
        }
        if (type.hasDescriptor()) {
            assertThat(in.key()).isEqualTo(number);
            assertThat(in.length()).isEqualTo(type.fixedBytes() + 12 * fragments);
            assertThat(in.fragmentAddress(fragments - 1)).isEqualTo(word + fragments - 1);
            assertThat(in.descriptorBytes()).isEqualTo(0xFFFF_FFFFL * fragments - fragments * (fragments - 1L) / 2);
        }
    }

    @Property(seed = "988")
    void aHandshakeRoundTripsThroughPadding(
            @ForAll boolean big,
            @ForAll boolean signed,
            @ForAll long word,
            @ForAll @IntRange(max = 65_535) int depth,
            @ForAll @IntRange(max = 140) int padding)
            throws ProtocolViolation {
        Limits limits = new Limits(depth, 65_535 - depth, word >>> 32);
        Hello hello = new Hello(FrameType.CONNREQ, Frame.VERSION, word, word + 1, word + 2, word + 3, limits);

        assertThat(Hello.decode(Arrays.copyOf(hello.encode(order(big), signed), 56 + padding)))
                .isEqualTo(hello);
    }

    @Property(seed = "988")
    void aRejectRoundTrips(
            @ForAll boolean big,
            @ForAll Reject.Reason reason,
            @ForAll long stamp,
            @ForAll @IntRange(max = 65_535) int depth) {
        Reject reject = new Reject(Frame.VERSION, reason, stamp, Limits.of(depth, 257));

        assertThat(Reject.decode(reject.encode(order(big)))).isEqualTo(reject);
    }

    @Example
    void aShortRejectGivesOnlyItsReason() {
        assertThat(Reject.decode(HexFormat.of().parseHex("45726963001205")))
                .isEqualTo(new Reject(Frame.VERSION, Reject.Reason.CONN_STALE, -1L, Limits.UNKNOWN));
        assertThat(Reject.decode(new byte[6])).isNull();
        assertThat(Reject.decode(new byte[148])).isNull();
    }

    @Example
    void aBigEndianSenderSwapsAllButCookies() {
        Frame out = start(FrameType.PUT_ACK, true).cookie(1).sinkCookie(2).descriptor(3, 1);
        out.fragment(0, 4, 5);

        assertThat(HexFormat.of().formatHex(bytes, 0, 12)).isEqualTo("0be91b910012d40000000054");
        assertThat(HexFormat.of().formatHex(bytes, 48, 84))
                .isEqualTo("0100000000000000" + "0200000000000000" + "0000000300000001" + "000000050000000000000004");
    }

    @Example
    void aChecksumOverSignedOrUnsignedBytesIsAcceptedAndNoOther() throws ProtocolViolation {
        start(FrameType.NOOP, false).source(-7, -9);
        int signed = 0;
        int unsigned = 0;
        for (int i = 0; i < 48; i++) {
            signed = (signed << 1 | signed >>> 31) + bytes[i];
            unsigned = (unsigned << 1 | unsigned >>> 31) + (bytes[i] & 0xFF);
        }
        assertThat(signed).isNotEqualTo(unsigned);
        ByteBuffer view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int sum : new int[] {signed, unsigned}) {
            view.putInt(12, sum);
            assertThat(read(48).type()).isEqualTo(FrameType.NOOP);
        }
        bytes[20]++;
        assertThatThrownBy(() -> read(48)).hasMessageContaining("bad checksum");
    }

    @Property(seed = "988", tries = 2000)
    void aDamagedMessageIsRefusedOrStaysWithinTheBytesThatArrived(
            @ForAll FrameType type,
            @ForAll boolean big,
            @ForAll @IntRange(max = 147) int position,
            @ForAll byte damage,
            @ForAll @IntRange(max = 200) int received) {
        Frame out = start(type, big);
        if (type.hasDescriptor()) {
            out.descriptor(1, 1).fragment(0, 0, 1);
        }
        bytes[position] = damage;
        try {
            Frame in = new Frame().read(memory.asSlice(0, received), 0, received);
            assertThat(in.length()).isBetween(in.type().fixedBytes(), received);
            if (in.type().hasDescriptor()) {
                assertThat(in.descriptorBytes()).isNotNegative();
            }
        } catch (ProtocolViolation refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }
}
