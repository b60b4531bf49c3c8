package io.lnet.api.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderTest {
    private static ByteBuffer bytesOf(Header header) {
        byte[] bytes = new byte[Header.BYTES];
        header.writeTo(MemorySegment.ofArray(bytes), 0);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Property(seed = "988", tries = 200)
    void anyBytesAreWrittenAsTheyWereRead(@ForAll @Size(Header.BYTES) byte[] bytes) {
        Header read = new Header().readFrom(MemorySegment.ofArray(bytes), 0);
        assertThat(bytesOf(new Header().copyFrom(read)).array()).isEqualTo(bytes);
    }

    @Property(seed = "988", tries = 100)
    void aPutHasItsFieldsAtLustresOffsets(
            @ForAll int portal, @ForAll long bits, @ForAll int offset, @ForAll long data) {
        Header put = new Header().asPut(portal, bits, offset, data, 5);
        ByteBuffer bytes = bytesOf(put);
        assertThat(bytes.getLong(48)).isEqualTo(bits).isEqualTo(put.matchBits());
        assertThat(bytes.getLong(56)).isEqualTo(data).isEqualTo(put.headerData());
        assertThat(bytes.getInt(64)).isEqualTo(portal).isEqualTo(put.portal());
        assertThat(bytes.getInt(68)).isEqualTo(offset).isEqualTo(put.offset());
        assertThat(put.hasHandle()).isFalse();
    }

    @Test
    void aGetHasItsFieldsAtLustresOffsets() {
        ByteBuffer bytes = bytesOf(new Header().asGet(3, 4, 5, 6));
        assertThat(new int[] {bytes.getInt(24), bytes.getInt(28), bytes.getInt(56), bytes.getInt(60), bytes.getInt(64)})
                .containsExactly(2, 0, 3, 5, 6);
    }

    @ParameterizedTest
    @CsvSource({"4, 0, message type 4", "0, 1, ACK with a payload", "2, 1, GET with a payload", "3, 1048577, 1048576"})
    void anIllegalHeaderIsRefusedWithItsFault(int type, int payload, String fault) {
        byte[] bytes =
                bytesOf(new Header()).putInt(24, type).putInt(28, payload).array();
        Header header = new Header().readFrom(MemorySegment.ofArray(bytes), 0);
        assertThatThrownBy(header::validate)
                .isInstanceOf(ProtocolViolation.class)
                .hasMessageContaining(fault);
    }
}
