package io.lnet.internal.admin;

/** A request about selection that cannot be met. The message is for the administrator. */
public final class SelectionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SelectionException(String cause) {
        super(cause, null, false, false);
    }
}
