package io.lnet.internal.admin;

import io.lnet.api.Nid;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A running router, as tools see it. Any thread may call; the futures complete on a loop, so do not block in them. */
public interface Administration {
    /**
     * Completes once every NI is up or pending for a cause on the host, which may be never if an LND is missing. It fails
     * with a {@link io.lnet.api.config.ConfigException} if an NI is refused first, say because its port is in use.
     */
    CompletableFuture<Void> started();

    /** The configured NIs in order, without {@code 0@lo}. */
    CompletableFuture<List<NiStatus>> nis();

    CompletableFuture<List<PeerStatus>> peers();

    /** Only the peer NIs that are {@linkplain PeerNiStatus#isAiling ailing}, which is cheap to ask. */
    CompletableFuture<List<PeerNiStatus>> ailingPeers();

    /** The paths that have carried a message, as their LNDs see them now. */
    CompletableFuture<List<PathStatus>> paths();

    CompletableFuture<Mistakes> mistakes();

    /**
     * A number that changes with the state of the NIs, routes and ailing peers, and with drops and exceptions. Asking disturbs no
     * loop that moves messages, so a watcher need ask for more only when it has changed.
     */
    CompletableFuture<Long> stateDigest();

    CompletableFuture<List<RouteStatus>> routes();

    CompletableFuture<RoutingStatus> routing();

    CompletableFuture<Statistics> statistics();

    /** How many exceptions the router, its LNDs and their providers have thrown. Each is a bug. */
    CompletableFuture<Long> internalErrors();

    /** Asks a node for its NIs. It fails with an {@link io.lnet.api.ErrnoException}. */
    CompletableFuture<PingInfo> ping(Nid target, Duration timeout);

    /** Selection policies and UDSP rules. */
    Selection selection();
}
