package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HoldingsTest {
    private final Holdings start = holdings(100, 20, 20_000, 8);

    @Test
    void growthThatAPeakOfDemandExplainsIsNoLeak() {
        assertThat(holdings(150, 70, 20_000 + 8192, 9).grownSince(start, 0)).isEmpty();
    }

    @Test
    void growthOutsideThePoolsIsALeak() {
        assertThat(holdings(150, 20, 20_000 + 8192, 8).grownSince(start, 0)).containsExactly("descriptors", "native");
    }

    @Test
    void morePipesThanALoopMayOpenAreALeak() {
        assertThat(holdings(300, 220, 20_000, 8).grownSince(start, 0)).containsExactly("pipes");
    }

    private static Holdings holdings(long descriptors, long ofPipes, long nativeKb, int peakBuffers) {
        Map<Gauge, Long> readings = new EnumMap<>(Gauge.class);
        Stream.of(Gauge.values()).forEach(gauge -> readings.put(gauge, 0L));
        readings.putAll(Map.of(Gauge.DESCRIPTORS, descriptors, Gauge.NATIVE, nativeKb));
        return Holdings.of(new Footprint(readings), ofPipes, """
                large:
                    npages: 256
                    nbuffers: 1024
                    credits: 1024
                    mincredits: %d
                """.formatted(1024 - peakBuffers));
    }
}
