package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.util.List;

/** A kind of traffic, the figures to take of it, and the ratios to HAProxy that they should keep. */
record Scenario(String title, Workload workload, List<Metric> metrics, List<Target> targets) {
    private static final int SMALLEST_SPLICED_BYTES = 128 * 1024;
    private static final List<Metric> BULK = List.of(Metric.THROUGHPUT, Metric.CPU_PER_BYTE);
    private static final List<Metric> SMALL = List.of(Metric.RATE, Metric.CPU_PER_MESSAGE);
    private static final List<Metric> ALONE = List.of(Metric.P50, Metric.P99, Metric.CPU_PER_MESSAGE);
    private static final List<Target> OF_BULK =
            List.of(tcp(Metric.THROUGHPUT, 1.05), tcp(Metric.CPU_PER_BYTE, 0.95), o2ib(Metric.THROUGHPUT, 0.85));

    static final List<Scenario> ALL = List.of(
            new Scenario("1 MiB PUTs, 8 in flight", puts(Header.MTU, 8), BULK, OF_BULK),
            new Scenario(
                    "1 MiB GETs, 8 in flight",
                    Workload.of(Operation.GET, Header.MTU).withConcurrency(8),
                    BULK,
                    OF_BULK),
            new Scenario("1 MiB PUTs, one at a time", puts(Header.MTU, 1), ALONE, List.of(o2ib(Metric.P50, 1.15))),
            new Scenario(
                    "64 KiB PUTs, 16 in flight",
                    puts(65_536, 16),
                    BULK,
                    List.of(tcp(Metric.THROUGHPUT, 1.05), tcp(Metric.CPU_PER_BYTE, 0.95))),
            new Scenario(
                    "4 KiB PUTs, 32 in flight",
                    puts(4096, 32),
                    SMALL,
                    List.of(tcp(Metric.RATE, 1.05), tcp(Metric.CPU_PER_MESSAGE, 0.95))),
            new Scenario(
                    "256-byte PUTs, 64 in flight",
                    puts(256, 64),
                    SMALL,
                    List.of(tcp(Metric.RATE, 0.9), tcp(Metric.CPU_PER_MESSAGE, 1.4), o2ib(Metric.RATE, 0.8))),
            new Scenario(
                    "256-byte PUTs, one at a time",
                    puts(256, 1),
                    ALONE,
                    List.of(tcp(Metric.P50, 1.1), tcp(Metric.P99, 1.5))),
            new Scenario(
                    "a file system's mix, 32 clients and 2 servers",
                    Workload.of(Operation.MIXED, 0).withConcurrency(2),
                    SMALL,
                    List.of()));

    /** The least or the greatest ratio, as the metric has it, on the way to o2ib or to tcp. */
    record Target(Metric metric, boolean toO2ib, double ratio) {}

    private static Target tcp(Metric metric, double ratio) {
        return new Target(metric, false, ratio);
    }

    private static Target o2ib(Metric metric, double ratio) {
        return new Target(metric, true, ratio);
    }

    private static Workload puts(int bytes, int inFlight) {
        return Workload.of(Operation.PUT, bytes).withConcurrency(inFlight);
    }

    /** Whether it is the mix of a file system, in which every client talks to every server. */
    boolean isFileSystem() {
        return workload.operation() == Operation.MIXED;
    }

    List<Exchange> exchanges() {
        return exchangesOfAtMost(Header.MTU);
    }

    /** The same code at a higher rate, so that the JVM's compiler has finished before its time would be counted. */
    List<Exchange> warmUp() {
        return exchangesOfAtMost(SMALLEST_SPLICED_BYTES);
    }

    private List<Exchange> exchangesOfAtMost(int limit) {
        int bytes = Math.min(workload.sizes().getFirst(), limit);
        return isFileSystem()
                ? Exchange.FILE_SYSTEM
                : List.of(workload.operation() == Operation.GET ? Exchange.get(bytes) : Exchange.put(bytes));
    }

    /** The same over veth, where it has no targets. */
    Scenario onVeth() {
        return new Scenario(title + ", over veth", workload, metrics, List.of());
    }
}
