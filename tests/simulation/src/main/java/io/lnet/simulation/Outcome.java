package io.lnet.simulation;

import io.lnet.testkit.invariants.Violation;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a run went.
 *
 * @param traceHash of every event with its time and its step; the same seed always gives the same one
 * @param failed the messages that ended with an error, as they may under faults
 * @param violation the first, or null if every invariant held
 */
record Outcome(
        long traceHash,
        int messages,
        int failed,
        Set<Disturbance> disturbances,
        @Nullable Violation violation) {
    /** Adds the seed's outage, which has no disturbances. */
    Outcome plus(Outcome next) {
        return new Outcome(
                31 * traceHash + next.traceHash,
                messages + next.messages,
                failed + next.failed,
                disturbances,
                next.violation);
    }
}
