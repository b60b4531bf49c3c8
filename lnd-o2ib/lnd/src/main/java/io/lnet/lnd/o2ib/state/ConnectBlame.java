package io.lnet.lnd.o2ib.state;

import io.lnet.api.Errno;
import io.lnet.api.message.HealthStatus;

/** Whose health suffers when a connection cannot be made. */
public enum ConnectBlame {
    /** By the cause, sparing a local NI that has just worked with another peer. */
    REFINED,
    /** Always the local NI, as Lustre first did. */
    LOCAL;

    /**
     * The status of the messages that waited for a failed attempt. Sparing the local NI keeps the rest of the status's
     * meaning: what could be resent still can.
     *
     * @param noListener whether the peer's host answered that nothing listens
     * @param localNiWorks whether the NI has lately succeeded with another peer
     */
    public HealthStatus ofFailedAttempt(int errno, boolean noListener, boolean localNiWorks) {
        if (this == LOCAL) {
            return HealthStatus.LOCAL_DROPPED;
        }
        if (noListener || errno == Errno.ECONNREFUSED) {
            return HealthStatus.REMOTE_DROPPED;
        }
        if (errno == Errno.EHOSTUNREACH || errno == Errno.ETIMEDOUT) {
            return localNiWorks ? HealthStatus.REMOTE_TIMEOUT : HealthStatus.NETWORK_TIMEOUT;
        }
        return localNiWorks ? HealthStatus.REMOTE_DROPPED : HealthStatus.LOCAL_DROPPED;
    }

    /** The status of a message whose deadline passed while it waited for a connection. */
    public HealthStatus ofExpiredWait(boolean localNiWorks) {
        if (this == LOCAL) {
            return HealthStatus.LOCAL_TIMEOUT;
        }
        return localNiWorks ? HealthStatus.REMOTE_TIMEOUT : HealthStatus.NETWORK_TIMEOUT;
    }
}
