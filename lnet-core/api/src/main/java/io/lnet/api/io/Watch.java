package io.lnet.api.io;

import org.osgi.annotation.versioning.ProviderType;

/** A descriptor that a loop waits on. Only that loop may call. */
@ProviderType
public interface Watch {
    /** Stops the calls at once. Do this before closing the descriptor. */
    void cancel();
}
