package io.lnet.api.message;

/** A peer sent what the protocol forbids. Its connection is closed, with this message as the one log line's cause. */
public final class ProtocolViolation extends Exception {
    private static final long serialVersionUID = 1L;

    public ProtocolViolation(String what) {
        super(what, null, false, false);
    }
}
