package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativePipeTest {
    @ParameterizedTest
    @CsvSource({"4096, 1, 256", "4096, 4, 1024", "65536, 16, 256", "65536, 64, 1024"})
    void aPipeIsSizedByItsSlotsWhateverThePages(int pageBytes, int mostMebibytes, int slots) throws ErrnoException {
        List<Integer> asked = new ArrayList<>();

        NativePipe.enlarge(pageBytes, bytes -> asked.add(bytes) && bytes <= mostMebibytes << 20 ? 0 : -Errno.EPERM);

        assertThat(asked.getLast() / pageBytes).isEqualTo(slots);
    }

    @Test
    void oneOfSixteenSlotsIsNotUsed() {
        assertThatThrownBy(() -> NativePipe.enlarge(65_536, bytes -> bytes <= 1 << 20 ? 0 : -Errno.EPERM))
                .hasMessageContainingAll("16777216 bytes", "fs.pipe-max-size");
    }
}
