package io.lnet.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.RpcHead;
import io.lnet.testkit.traffic.Rpcs;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RpcHeadTest {
    private static final byte[] WRITE = Rpcs.request(Rpcs.WRITE, "dd.1000", -2, 4096, 1 << 20);
    private final RpcHead head = new RpcHead();

    private boolean read(byte[] bytes) {
        return head.read(MemorySegment.ofArray(bytes), 0, bytes.length);
    }

    private static byte[] with(int at, int value) {
        return ByteBuffer.wrap(WRITE.clone())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(at, value)
                .array();
    }

    private String job() {
        Account account = new Account();
        System.arraycopy(head.job, 0, account.job, 0, head.job.length);
        return account.row(Grouping.JOB).key();
    }

    @Test
    void aWriteGivesItsJobItsUserAndTheSumOfItsExtents() {
        assertThat(read(WRITE)).isTrue();

        assertThat(List.of(job(), head.user(), head.writeBytes(), head.readBytes()))
                .containsExactly("dd.1000", 4_294_967_294L, 4096L + (1 << 20), 0L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1234567", "12345678", "été 試", "thirty-two bytes with no end.123"})
    void aJobIdEndsAtItsFirstZeroWhateverFollows(String id) {
        assertThat(read(Rpcs.request(Rpcs.GETATTR, id.length() < 20 ? id + "\0\1left over" : id, 0)))
                .isTrue();

        assertThat(job()).isEqualTo(id);
    }

    @Test
    void aResendAsksForNoNewBytesAndAnOlderLustreNamesNoUser() {
        assertThat(read(with(Rpcs.BODY_AT + 56, 0x2))).isTrue();

        assertThat(head.writeBytes()).isZero();
        assertThat(head.user()).isEqualTo(RpcHead.NO_USER);
    }

    @Test
    void aRequestToAnMgsIsNotTakenForEncrypted() {
        assertThat(read(with(4, 0x3000000))).isTrue();
    }

    @Test
    void whatIsShortEncryptedSwappedOrAbsurdIsUnknown() {
        assertThat(IntStream.range(0, WRITE.length).filter(length -> read(Arrays.copyOf(WRITE, length))))
                .isEmpty();
        assertThat(List.of(
                        with(4, 0x20001),
                        with(8, Integer.reverseBytes(0x0BD00BD3)),
                        with(0, -1),
                        with(0, 3),
                        with(36, -8),
                        with(Rpcs.BODY_AT + 8, 4714),
                        with(WRITE.length - 8, -1)))
                .noneMatch(this::read);
    }
}
