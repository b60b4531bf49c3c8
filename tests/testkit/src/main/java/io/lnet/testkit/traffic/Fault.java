package io.lnet.testkit.traffic;

/** A way for a message to go wrong. */
public enum Fault {
    /** LNet ended it with an error; one that was lost ends with a timeout. */
    FAILED,

    WRONG_LENGTH,

    /** Its payload or header data was not what was sent. */
    CORRUPT,

    /** It arrived or completed twice. */
    DOUBLED,

    /** The server had no buffer left for it. */
    REFUSED
}
