package io.lnet.bench;

import io.lnet.testkit.traffic.ClientReport;

/** A figure that a sample gives. A message is a request together with its response. */
enum Metric {
    THROUGHPUT("MB/s"),
    RATE("messages/s"),
    P50("p50 us"),
    P99("p99 us"),
    CPU_PER_BYTE("CPU ns/byte"),
    CPU_PER_MESSAGE("CPU us/message");

    private final String unit;

    Metric(String unit) {
        this.unit = unit;
    }

    String unit() {
        return unit;
    }

    boolean isHigherBetter() {
        return this == THROUGHPUT || this == RATE;
    }

    boolean needsRelay() {
        return this == CPU_PER_BYTE || this == CPU_PER_MESSAGE;
    }

    double of(Sample sample) {
        ClientReport report = sample.report();
        double cpuNs = (double) sample.relayCpu().toNanos();
        return switch (this) {
            case THROUGHPUT -> report.bytesPerSecond() / 1e6;
            case RATE -> report.messagesPerSecond();
            case P50 -> report.latency().p50Ns() / 1e3;
            case P99 -> report.latency().p99Ns() / 1e3;
            case CPU_PER_BYTE -> cpuNs / report.bytes();
            case CPU_PER_MESSAGE -> cpuNs / 1e3 / report.messages();
        };
    }
}
