package io.lnet.policy.adaptive;

import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.Outcome;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** What is known of one rail: a flyweight over its notes. */
final class Rail {
    /** What a message costs besides its payload, so that small ones are measured by their latency. */
    static final int OVERHEAD_BYTES = 16 << 10;

    // Running means of a send's time, and of the bytes that had to leave in that time.
    private static final int MEAN_NS = 0;
    private static final int MEAN_BYTES = 1;

    private static final int SENDS_IN_PROGRESS = 2;
    private static final int PROGRESS_NS = 3;
    private static final int SLOW = 4;
    private static final int RELAPSES = 5;
    private static final int JUDGED_NS = 6;

    /** The weight of a probe, and the most that any one send has. */
    private static final double MAX_WEIGHT = 0.25;

    /** Less than this is the noise of a clock that is read once for each batch of events. */
    private static final long NOTICEABLE_NS = 20_000;

    private static final double MIN_NS_PER_BYTE = 0.01;
    private static final int SEND_TIMES_OF_REST = 16;
    private static final int MAX_RELAPSES = 2;
    private static final long FORGIVEN_AFTER_NS = TimeUnit.SECONDS.toNanos(10);

    private long[] notes = {};

    Rail at(long[] itsNotes) {
        notes = itsNotes;
        return this;
    }

    boolean isMeasured() {
        return notes[MEAN_BYTES] > 0;
    }

    /** Gives the least there is for a rail that is not measured, or whose sends hardly wait. */
    double nsPerByte() {
        return notes[MEAN_NS] < NOTICEABLE_NS
                ? MIN_NS_PER_BYTE
                : Math.max(MIN_NS_PER_BYTE, (double) notes[MEAN_NS] / notes[MEAN_BYTES]);
    }

    /** How long it has had sends in progress without ending one. */
    long stalledNs(long nowNs) {
        return notes[SENDS_IN_PROGRESS] == 0 ? 0 : nowNs - notes[PROGRESS_NS];
    }

    /** Socket buffers make a slow rail look fast until they fill again, so each relapse makes probes four times rarer. */
    void judge(boolean slow, long nowNs) {
        if (slow == isSlow()) {
            return;
        }
        if (slow) {
            boolean relapsed = notes[JUDGED_NS] != 0 && nowNs - notes[JUDGED_NS] < FORGIVEN_AFTER_NS;
            notes[RELAPSES] = relapsed ? Math.min(MAX_RELAPSES, notes[RELAPSES] + 1) : 0;
        }
        notes[SLOW] = slow ? 1 : 0;
        notes[JUDGED_NS] = nowNs;
    }

    /** A probe is a real message that waits, so the slower the rail, the longer its rest. */
    boolean isDueForProbe(long nowNs, int messageBytes, Tuning tuning) {
        if (!isSlow() || notes[SENDS_IN_PROGRESS] > 0) {
            return false;
        }
        long restedNs = nowNs - notes[PROGRESS_NS];
        return restedNs >= tuning.probeIntervalNs() << (2 * notes[RELAPSES])
                && restedNs >= SEND_TIMES_OF_REST * nsPerByte() * (messageBytes + OVERHEAD_BYTES);
    }

    void chosen(long nowNs) {
        if (notes[SENDS_IN_PROGRESS]++ == 0) {
            notes[PROGRESS_NS] = nowNs;
        }
    }

    /** A socket takes sends in bursts, so the means span about a buffer's worth of bytes. Failures are for health. */
    void completed(Outcome outcome, Tuning tuning) {
        notes[SENDS_IN_PROGRESS]--;
        notes[PROGRESS_NS] = outcome.nowNs();
        if (outcome.status() != HealthStatus.OK) {
            return;
        }
        long bytes = (long) outcome.bytes() + OVERHEAD_BYTES;
        boolean probe = isSlow() && outcome.bytesAhead() == 0;
        if (probe) {
            // Means that were taken over long queues would otherwise outweigh many probes.
            notes[MEAN_NS] = Math.round(nsPerByte() * bytes);
            notes[MEAN_BYTES] = bytes;
        }
        double weight = probe ? MAX_WEIGHT : Math.min(MAX_WEIGHT, (double) bytes / tuning.bufferBytes());
        notes[MEAN_NS] += Math.round(weight * (outcome.elapsedNs() - notes[MEAN_NS]));
        notes[MEAN_BYTES] += (long) Math.ceil(weight * (outcome.bytesAhead() + bytes - notes[MEAN_BYTES]));
    }

    String describe() {
        if (!isMeasured()) {
            return "not measured yet";
        }
        return String.format(Locale.ROOT, "%s%.2f ns per byte", isSlow() ? "slow: " : "", nsPerByte());
    }

    private boolean isSlow() {
        return notes[SLOW] != 0;
    }
}
