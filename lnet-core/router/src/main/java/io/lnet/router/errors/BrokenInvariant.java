package io.lnet.router.errors;

/** The router can no longer tell who owns a buffer or a credit. To go on could corrupt data, so only a restart helps. */
public final class BrokenInvariant extends Error {
    private static final long serialVersionUID = 1L;

    public BrokenInvariant(String what) {
        super(what);
    }
}
