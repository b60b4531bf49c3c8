package io.lnet.internal.admin;

import io.lnet.api.NetType;
import java.nio.file.Path;
import java.time.Duration;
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

    /**
     * Reloads the jar that ran before the last one that was named. If that cannot take the connections, it starts without
     * them. This also happens by itself when an LND throws during its probation.
     */
    CompletableFuture<Reload> rollBack(NetType type);

    WayBack wayBack(NetType type);

    /**
     * What a rollback would find.
     *
     * @param previousVersion null if there is no jar to go back to
     * @param lastCause why the router last went back by itself, or null
     */
    record WayBack(
            @Nullable String previousVersion,
            Duration probationLeft,
            @Nullable String lastCause) {}
}
