package io.lnet.api.admin;

import io.lnet.api.NetType;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Replaces the bundle of a running LND. Any thread may call; reloads run one after another. */
public interface LndReloader {
    /**
     * Installs and warms the new bundle beside the old, hands over, and removes the old. If that fails, the old LND goes on
     * serving, and the future fails with a {@link io.lnet.api.lnd.HandoverException} that says why.
     *
     * @param jar null for a fresh copy of the running bundle
     */
    CompletableFuture<Reload> reload(NetType type, @Nullable Path jar);
}
