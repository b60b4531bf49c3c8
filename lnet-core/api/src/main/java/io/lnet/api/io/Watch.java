package io.lnet.api.io;

/** A descriptor that a loop waits on. Only that loop may call. */
public interface Watch {
    /** Stops the calls at once. Do this before closing the descriptor. */
    void cancel();
}
