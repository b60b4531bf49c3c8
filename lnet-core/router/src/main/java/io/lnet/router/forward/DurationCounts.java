package io.lnet.router.forward;

import io.lnet.internal.admin.Timings;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A histogram that one loop writes without allocating, and any thread reads. */
final class DurationCounts {
    private static final double NS_PER_SECOND = 1e9;
    private static final long[] BOUNDS_NS = LongStream.of(
                    10,
                    25,
                    50,
                    100,
                    250,
                    500,
                    1000,
                    2500,
                    5000,
                    10_000,
                    25_000,
                    50_000,
                    100_000,
                    250_000,
                    500_000,
                    1_000_000,
                    2_500_000,
                    10_000_000,
                    60_000_000)
            .map(TimeUnit.MICROSECONDS::toNanos)
            .toArray();

    /** The sum is a double's bits: the waits of thousands of queued messages would overflow a long within days. */
    private static final int SUM = BOUNDS_NS.length + 1;

    private final AtomicLongArray cells = new AtomicLongArray(SUM + 1);

    void record(long durationNs) {
        record(durationNs, 1);
    }

    void record(long durationNs, int count) {
        int bucket = 0;
        while (bucket < BOUNDS_NS.length && durationNs > BOUNDS_NS[bucket]) {
            bucket++;
        }
        cells.setOpaque(bucket, cells.getPlain(bucket) + count);
        cells.setOpaque(SUM, Double.doubleToRawLongBits(sumNs() + (double) durationNs * count));
    }

    static Timings.Histogram sum(List<DurationCounts> parts) {
        return new Timings.Histogram(
                LongStream.of(BOUNDS_NS).boxed().toList(),
                IntStream.range(0, SUM)
                        .mapToObj(bucket -> parts.stream()
                                .mapToLong(part -> part.cells.get(bucket))
                                .sum())
                        .toList(),
                parts.stream().mapToDouble(DurationCounts::sumNs).sum() / NS_PER_SECOND);
    }

    private double sumNs() {
        return Double.longBitsToDouble(cells.getOpaque(SUM));
    }
}
