package io.lnet.api.message;

/** How a message ended, which decides whose health suffers and whether it may be sent again. */
public enum HealthStatus {
    OK,
    LOCAL_INTERRUPT,
    LOCAL_DROPPED,
    LOCAL_ABORTED,
    LOCAL_NO_ROUTE,
    LOCAL_ERROR,
    LOCAL_TIMEOUT,
    REMOTE_ERROR,
    REMOTE_DROPPED,
    REMOTE_TIMEOUT,
    NETWORK_TIMEOUT,

    /** It failed, and nobody is blamed: health does not change and nothing is resent. */
    NONE
}
