package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.lnd.tcp.wire.Checksum;
import io.lnet.lnd.tcp.wire.ConnectionRequest;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.Frame;
import io.lnet.lnd.tcp.wire.Hello;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class CodecTest {
    @Property(seed = "988")
    void aConnectionRequestSurvivesARoundTrip(@ForAll long nid) throws Exception {
        ConnectionRequest request = new ConnectionRequest(new Nid(nid));
        assertThat(ConnectionRequest.decode(Wire.whole(request.encode()))).isEqualTo(request);
    }

    @Property(seed = "988")
    void aHelloSurvivesARoundTripInEitherOrder(
            @ForAll boolean bigEndian,
            @ForAll @IntRange(min = 2, max = 3) int version,
            @ForAll @Size(4) long[] longs,
            @ForAll @Size(2) int[] pids,
            @ForAll ConnectionType type)
            throws Exception {
        Assume.that(longs[0] != Nid.ANY.value());
        ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        Hello hello = new Hello(
                order, version, new Nid(longs[0]), new Nid(longs[1]), pids[0], pids[1], longs[2], longs[3], type);
        assertThat(Hello.decode(Wire.whole(hello.encode()))).isEqualTo(hello);
    }

    @Property(seed = "988")
    void aFrameHeaderReadsTheSameInEitherOrder(
            @ForAll int type, @ForAll int checksum, @ForAll long cookie0, @ForAll long cookie1) {
        MemorySegment little = MemorySegment.ofArray(new byte[24]);
        Frame.write(little, 0, type, checksum, cookie0, cookie1);
        MemorySegment big = MemorySegment.ofArray(ByteBuffer.allocate(24)
                .putInt(type)
                .putInt(checksum)
                .putLong(cookie0)
                .putLong(cookie1)
                .array());
        for (boolean bigEndian : new boolean[] {false, true}) {
            MemorySegment frame = bigEndian ? big : little;
            assertThat(Frame.type(frame, 0, bigEndian)).isEqualTo(type);
            assertThat(Frame.checksum(frame, 0, bigEndian)).isEqualTo(checksum);
            assertThat(Frame.cookie0(frame, 0, bigEndian)).isEqualTo(cookie0);
            assertThat(Frame.cookie1(frame, 0, bigEndian)).isEqualTo(cookie1);
        }
    }

    @Property(seed = "988")
    void theChecksumIsTheComplementOfCrc32WithItsOwnFieldZeroed(@ForAll @Size(min = 24, max = 300) byte[] frame) {
        MemorySegment memory = MemorySegment.ofArray(frame);
        int sum = Checksum.update(Checksum.ofHeaders(memory, 0, 24), memory, 24, frame.length - 24);
        assertThat(sum)
                .isEqualTo(Wire.fields(Wire.of("127.0.0.1").checksummed(frame)).getInt(4));
    }
}
