package io.lnet.internal.selftest;

import io.lnet.api.Nid;
import java.time.Duration;

/**
 * How the test of one target stands.
 *
 * @param elapsed since the first RPC of the test, and at most until the last
 * @param rpcs those that succeeded
 * @param bytes the bulk of those RPCs
 * @param errors the RPCs of the test that failed
 * @param failure the first thing that went wrong; empty if nothing has
 */
public record SelftestStatus(
        Nid target, State state, Duration elapsed, long rpcs, long bytes, long errors, String failure) {
    /** The steps of a test, in order. */
    public enum State {
        OPENING,
        RUNNING,
        CLOSING,
        ENDED
    }

    public boolean hasFailed() {
        return !failure.isEmpty();
    }
}
