package io.lnet.api.lnd;

/** A successor cannot use a handover. The message says why, and is shown to the administrator. */
public final class HandoverException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public HandoverException(String why) {
        super(why);
    }
}
