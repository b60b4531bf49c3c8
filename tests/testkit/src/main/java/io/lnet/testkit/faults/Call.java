package io.lnet.testkit.faults;

/** The calls that can be made to {@linkplain Fault#FAIL fail}. No other fault applies to them. */
public enum Call {
    CREATE_CHANNEL,
    CREATE_CQ,
    CREATE_ID,
    CREATE_QP,
    RESOLVE_ADDRESS,
    RESOLVE_ROUTE,
    CONNECT,
    ACCEPT,
    NOTIFY_ESTABLISHED,
    OPEN_KEY,
    POLL
}
