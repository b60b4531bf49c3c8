package io.lnet.testkit.traffic;

/** What a client sends. */
public enum Operation {
    /** PUTs that complete on the server's ACK. */
    PUT,

    /** PUTs that complete when the first hop has taken them; only the server's count shows that they arrived. */
    UNACKNOWLEDGED_PUT,

    GET,

    /** A PUT of each size, then a GET of each size, and so on. */
    MIXED
}
