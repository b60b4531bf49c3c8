package io.lnet.api.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class IoVectorTest {
    private final MemorySegment memory = Arena.ofAuto().allocate(100);

    @Test
    void aRangeJoinsTheLastOnlyIfItContinuesItInTheSameMemory() {
        IoVector vector = new IoVector(3)
                .add(memory, 0, 10)
                .add(memory, 10, 5)
                .add(memory, 16, 4)
                .add(Arena.ofAuto().allocate(100), 20, 1);

        assertThat(vector.count()).isEqualTo(3);
        assertThat(new int[] {vector.length(0), vector.length(1), vector.length(2)})
                .containsExactly(15, 4, 1);
        assertThat(vector.totalBytes()).isEqualTo(20);
    }
}
