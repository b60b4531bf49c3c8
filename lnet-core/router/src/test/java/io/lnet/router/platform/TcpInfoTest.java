package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class TcpInfoTest {
    private static final int SEGMENT = 9000;
    private static final int WAITING = 500_000;

    private final TcpInfo info = new TcpInfo();

    @Test
    void theRestOfAClosedWindowIsNoProgressUntilItAddsUpToASegment() {
        assertThat(info.delivered(100_000, WAITING, withUnsent(WAITING))).isEqualTo(100_000);
        assertThat(info.delivered(105_000, WAITING, withUnsent(WAITING))).isEqualTo(100_000);
        assertThat(info.delivered(109_000, WAITING, withUnsent(WAITING))).isEqualTo(109_000);
    }

    @Test
    void everyByteCountsWhileMoreAreInFlight() {
        assertThat(info.delivered(1, WAITING, withUnsent(WAITING - 1))).isOne();
    }

    private static MemorySegment withUnsent(int bytes) {
        MemorySegment struct = Arena.ofAuto().allocate(TcpInfo.BYTES, Long.BYTES);
        struct.set(JAVA_INT, 16, SEGMENT);
        struct.set(JAVA_INT, 144, bytes);
        return struct;
    }
}
