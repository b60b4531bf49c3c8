package io.lnet.internal.admin;

import io.lnet.api.NetType;
import org.jspecify.annotations.Nullable;

/**
 * An LND.
 *
 * @param reloads the handovers that succeeded for this net type; {@code failedReloads} counts those that did not
 * @param exceptions those that the LNDs of this net type have thrown in service
 */
public record LndStatus(
        NetType netType,
        String version,
        State state,
        long reloads,
        long failedReloads,
        @Nullable Reload lastReload,
        long exceptions,
        @Nullable String lastException) {
    /** What it is doing. */
    public enum State {
        SERVING,

        /** Ready, while another serves or no NI needs it. */
        STANDBY,

        /** It has left, and its connections wait for a successor until the grace period ends. */
        AWAITING_SUCCESSOR
    }
}
