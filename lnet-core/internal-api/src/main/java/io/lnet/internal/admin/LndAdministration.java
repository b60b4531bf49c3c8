package io.lnet.internal.admin;

import io.lnet.api.lnd.Lnd;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** A running router's LNDs. Any thread may call; the futures complete on a loop, so do not block in them. */
public interface LndAdministration {
    /** Each LND that the router has been offered, and each net type whose LND has left and is awaited. */
    CompletableFuture<List<LndStatus>> lnds();

    /** Whether this LND is the one that has its net type's connections. */
    CompletableFuture<Boolean> serves(Lnd lnd);

    /**
     * Moves the serving LND's connections to this one, which must have been offered already. If that fails, the serving
     * one goes on with nothing lost, and the future fails with a {@link io.lnet.api.lnd.HandoverException} that says why.
     * If the serving one cannot hand over, its connections close and this one starts without them.
     */
    CompletableFuture<Reload> replace(Lnd successor);

    /** Like {@link #replace}, but an LND that cannot take the connections starts without them. */
    CompletableFuture<Reload> force(Lnd successor);

    /**
     * Tells the watcher of each exception that a serving LND throws, and at once of the last one of each LND that has
     * thrown already. It runs on the control loop.
     *
     * @return stops watching
     */
    Runnable watchFailures(BiConsumer<Lnd, String> watcher);
}
