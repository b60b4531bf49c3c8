package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.internal.config.BufferCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemlockTest {
    private static final long POOLS = BufferCounts.DEFAULT.bytes();
    private static final long MIB = 1 << 20;

    @TempDir
    Path process;

    @ParameterizedTest
    @CsvSource({
        "8388608,    0000000000000000, 0 0 4294967295, 8192",
        "536869888,  000001ffffffbfff, 0 0 4294967295, 524287",
        "65536,      0000000000004000, 0 1000 1,       64"
    })
    void aLowLimitIsRefusedWithItsValueAndTheRemedy(String limit, String capabilities, String users, int kibibytes)
            throws IOException {
        describe(limit, capabilities, users);
        assertThatThrownBy(() -> new Memlock(process).checkLimit(POOLS))
                .isInstanceOf(NiUnavailableException.class)
                .hasMessageContainingAll("limit is " + kibibytes + " KiB", "1933312 KiB", "LimitMEMLOCK=infinity");
    }

    @ParameterizedTest
    @CsvSource({"unlimited, 0000000000000000", "2147483648, 0000000000000000", "65536, 0000000000004000"})
    void aHighLimitOrTheCapabilityIsEnough(String limit, String capabilities) throws IOException {
        describe(limit, capabilities, "0 0 4294967295");
        assertThatCode(() -> new Memlock(process).checkLimit(POOLS)).doesNotThrowAnyException();
    }

    @Test
    void aSecondAdapterMustHaveRoomForThePoolsThatTheFirstHasPinned() throws IOException {
        describe("2147483648", "0000000000000000", "0 0 4294967295");
        Memlock memlock = new Memlock(process);

        pin(700);
        assertThatCode(() -> memlock.checkRoomForAdapter(2, 700 * MIB, POOLS)).doesNotThrowAnyException();
        pin(1000);
        assertThatThrownBy(() -> memlock.checkRoomForAdapter(2, 1000 * MIB, POOLS))
                .hasMessageContaining("needs 3309568 KiB for 2 adapters");
    }

    @Test
    void aPoolLeavesRoomForKeysAndConnections() throws IOException {
        describe("2147483648", "0000000000000000", "0 0 4294967295");
        pin(1784);

        assertThat(new Memlock(process).hasRoomFor(8 * MIB)).isTrue();
        assertThat(new Memlock(process).hasRoomFor(9 * MIB)).isFalse();
    }

    @Test
    void anAdapterThatReturnsHasRoomForThePoolsThatItLetGrow() throws IOException {
        describe("1073741824", "0000000000000000", "0 0 4294967295");
        pin(1);

        assertThatCode(() -> new Memlock(process).checkRoomForAdapter(1, 768 * MIB, POOLS))
                .doesNotThrowAnyException();
    }

    private void pin(int mebibytes) throws IOException {
        Files.writeString(
                process.resolve("status"), "VmPin:\t  " + mebibytes * 1024 + " kB\nCapEff:\t0000000000000000\n");
    }

    private void describe(String limit, String capabilities, String users) throws IOException {
        Files.writeString(
                process.resolve("limits"),
                "Max open files            1024                 4096                 files     \n"
                        + "Max locked memory         %-20s unlimited            bytes     \n".formatted(limit));
        Files.writeString(process.resolve("status"), "CapPrm:\t000001ffffffffff\nCapEff:\t" + capabilities + "\n");
        Files.writeString(process.resolve("uid_map"), "         " + users + "\n");
    }
}
