package io.lnet.lnd.tcp.wire;

/** A handshake in a version that this end does not speak. Unlike a malformed one, it gets an answer. */
public final class UnknownVersion extends Exception {
    private static final long serialVersionUID = 1L;

    public UnknownVersion(String what) {
        super(what, null, false, false);
    }
}
