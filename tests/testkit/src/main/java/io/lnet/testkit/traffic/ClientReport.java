package io.lnet.testkit.traffic;

import java.time.Duration;

/**
 * A client's results. Counts, bytes and latency cover the messages that succeeded.
 *
 * @param elapsed from the first send to the last completion
 */
public record ClientReport(long puts, long gets, long bytes, Duration elapsed, Latency latency, Errors errors) {
    /** From the call to its completion, to three significant digits. */
    public record Latency(long p50Ns, long p90Ns, long p99Ns, long p999Ns, long maxNs) {}

    public long messages() {
        return puts + gets;
    }

    /** It is 0 if no time has passed. */
    public double messagesPerSecond() {
        return perSecond(messages());
    }

    public double bytesPerSecond() {
        return perSecond(bytes);
    }

    private double perSecond(long amount) {
        return elapsed.isZero() ? 0 : amount * 1e9 / elapsed.toNanos();
    }
}
