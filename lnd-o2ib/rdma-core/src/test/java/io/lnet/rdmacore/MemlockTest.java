package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.lnd.NiUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemlockTest {
    @TempDir
    Path process;

    @ParameterizedTest
    @CsvSource({
        "8388608,    0000000000000000, 0 0 4294967295, 8192",
        "2147482624, 000001ffffffbfff, 0 0 4294967295, 2097151",
        "65536,      0000000000004000, 0 1000 1,       64"
    })
    void aLowLimitIsRefusedWithItsValueAndTheRemedy(String limit, String capabilities, String users, int kibibytes)
            throws IOException {
        describe(limit, capabilities, users);
        assertThatThrownBy(() -> Memlock.check(process))
                .isInstanceOf(NiUnavailableException.class)
                .hasMessageContainingAll("limit is " + kibibytes + " KiB", "2097152 KiB", "LimitMEMLOCK=infinity");
    }

    @ParameterizedTest
    @CsvSource({"unlimited, 0000000000000000", "2147483648, 0000000000000000", "65536, 0000000000004000"})
    void aHighLimitOrTheCapabilityIsEnough(String limit, String capabilities) throws IOException {
        describe(limit, capabilities, "0 0 4294967295");
        assertThatCode(() -> Memlock.check(process)).doesNotThrowAnyException();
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
