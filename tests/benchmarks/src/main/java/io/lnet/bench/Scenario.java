package io.lnet.bench;

import io.lnet.api.message.Header;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Workload;
import java.util.List;

/** A kind of traffic, and the figures to take of it. */
record Scenario(String title, Workload workload, List<Metric> metrics) {
    private static final int SMALLEST_SPLICED_BYTES = 128 * 1024;
    private static final List<Metric> BULK = List.of(Metric.THROUGHPUT, Metric.CPU_PER_BYTE);

    static final List<Scenario> ALL = List.of(
            new Scenario(
                    "1 MiB PUTs, 8 in flight",
                    Workload.of(Operation.PUT, Header.MTU).withConcurrency(8),
                    BULK),
            new Scenario(
                    "1 MiB GETs, 8 in flight",
                    Workload.of(Operation.GET, Header.MTU).withConcurrency(8),
                    BULK),
            new Scenario(
                    "256-byte PUTs, 64 in flight",
                    Workload.of(Operation.PUT, 256).withConcurrency(64),
                    List.of(Metric.RATE, Metric.CPU_PER_MESSAGE)),
            new Scenario(
                    "256-byte PUTs, one at a time",
                    Workload.of(Operation.PUT, 256),
                    List.of(Metric.P50, Metric.P99, Metric.CPU_PER_MESSAGE)));

    /** The same code at a higher rate, so that the JVM's compiler has finished before its time would be counted. */
    Workload warmUp() {
        return Workload.of(workload.operation(), Math.min(workload.sizes().getFirst(), SMALLEST_SPLICED_BYTES))
                .withConcurrency(workload.concurrency())
                .unchecked();
    }
}
