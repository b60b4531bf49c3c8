package io.lnet.policy.adaptive;

import io.lnet.api.config.TunableReader;
import java.util.concurrent.TimeUnit;

/**
 * The policy's settings.
 *
 * @param slowFactor how many times slower than the best a rail must be to count as slow
 * @param bufferBytes what a rail may hold unseen, in socket buffers, after its sends have completed
 */
record Tuning(int slowFactor, long probeIntervalNs, int bufferBytes) {
    static Tuning read(TunableReader reader) {
        return new Tuning(
                reader.integer("slow_factor", 3, 1, 1000),
                TimeUnit.MILLISECONDS.toNanos(reader.integer("probe_interval_ms", 250, 1, 3_600_000)),
                reader.integer("buffer_bytes", 4 << 20, 64 << 10, 1 << 30));
    }
}
