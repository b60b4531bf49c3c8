package io.lnet.testkit.traffic;

import io.lnet.api.message.Header;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a client does. It ends at the count, after the duration or when it is stopped, whichever comes first.
 *
 * @param sizes payload lengths, used in turn
 * @param concurrency messages in flight
 * @param checked whether payloads are filled and compared, and doubles looked for
 * @param maxErrors it also ends at this many errors
 */
public record Workload(
        Operation operation,
        List<Integer> sizes,
        int concurrency,
        long count,
        Duration duration,
        boolean checked,
        long maxErrors) {
    public static final int MAX_CONCURRENCY = 4096;

    private static final Duration ENDLESS = Duration.ofNanos(Long.MAX_VALUE);

    public Workload {
        sizes = List.copyOf(sizes);
        if (sizes.isEmpty()) {
            throw new IllegalArgumentException("a workload needs at least one size");
        }
        sizes.forEach(size -> require("size", size, 0, Header.MTU));
        require("concurrency", concurrency, 1, MAX_CONCURRENCY);
        require("count", count, 0, Tag.MAX_SEQUENCE);
        require("maxErrors", maxErrors, 1, Long.MAX_VALUE);
        if (!duration.isPositive() || duration.compareTo(ENDLESS) > 0) {
            throw new IllegalArgumentException("duration " + duration + " is not from 1 ns to 292 years");
        }
    }

    /** One checked message at a time, until it is stopped. */
    public static Workload of(Operation operation, int... sizes) {
        return new Workload(
                operation, IntStream.of(sizes).boxed().toList(), 1, Tag.MAX_SEQUENCE, ENDLESS, true, Long.MAX_VALUE);
    }

    public Workload withConcurrency(int inFlight) {
        return new Workload(operation, sizes, inFlight, count, duration, checked, maxErrors);
    }

    public Workload withCount(long messages) {
        return new Workload(operation, sizes, concurrency, messages, duration, checked, maxErrors);
    }

    public Workload withDuration(Duration limit) {
        return new Workload(operation, sizes, concurrency, count, limit, checked, maxErrors);
    }

    public Workload withMaxErrors(long errors) {
        return new Workload(operation, sizes, concurrency, count, duration, checked, errors);
    }

    public Workload unchecked() {
        return new Workload(operation, sizes, concurrency, count, duration, false, maxErrors);
    }

    int sizeOf(long sequence) {
        return sizes.get((int) (sequence % sizes.size()));
    }

    boolean isGet(long sequence) {
        return operation == Operation.GET || (operation == Operation.MIXED && sequence / sizes.size() % 2 == 1);
    }

    private static void require(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " " + value + " is not from " + min + " to " + max);
        }
    }
}
