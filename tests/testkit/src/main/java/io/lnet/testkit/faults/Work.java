package io.lnet.testkit.faults;

/** The kinds of post and of completion. */
public enum Work {
    SEND,
    WRITE,
    RECEIVE,
    REVOKE,
    DRAIN
}
