package io.lnet.api.admin;

import io.lnet.api.lnd.Lnd;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A running router's LNDs. Any thread may call; the futures complete on a loop, so do not block in them. */
public interface LndAdministration {
    /** Each LND that the router has been offered, and each net type whose LND has left and is awaited. */
    CompletableFuture<List<LndStatus>> lnds();

    /** Whether this LND is the one that has its net type's connections. */
    CompletableFuture<Boolean> serves(Lnd lnd);

    /**
     * Moves the serving LND's connections to this one, which must have been offered already. If that fails, the serving
     * one goes on with nothing lost, and the future fails with a {@link io.lnet.api.lnd.HandoverException} that says why.
     */
    CompletableFuture<Reload> replace(Lnd successor);
}
