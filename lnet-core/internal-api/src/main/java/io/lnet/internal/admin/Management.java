package io.lnet.internal.admin;

import io.lnet.api.Nid;
import io.lnet.internal.config.RouterConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Changes a running router. Any thread may call; the futures complete on a loop, so do not block in them. */
public interface Management {
    /** The configuration in force, with every change since the start. */
    CompletableFuture<RouterConfig> config();

    /**
     * Applies a change to the configuration in force, all or nothing, and returns the result. Changes run one at a time, and
     * the function runs on the control loop. NIs that it leaves alone, or only retunes, keep their connections. A new NI
     * whose interface or LND is missing is added as pending.
     *
     * <p>Turning routing off is advertised at once, and forwarding goes on until the node has been idle for as long as its
     * peers take to notice.
     *
     * <p>It fails with what the function throws, or with a {@link io.lnet.api.config.ConfigException}: a bad LND tunable, a
     * port in use, a key that only a restart can change, or the loss of a working NI for one that does not work.
     */
    CompletableFuture<RouterConfig> update(UnaryOperator<RouterConfig> change);

    /** Like {@link #update}, but a working NI may be given up for one that does not work yet. */
    CompletableFuture<RouterConfig> updateAllowingPending(UnaryOperator<RouterConfig> change);

    /**
     * The configuration as it would take effect, so that two can be compared. An NI that the node has is named as the node
     * names it, and has every LND tunable that would be in force. It changes nothing.
     */
    CompletableFuture<RouterConfig> inEffect(RouterConfig config);

    /**
     * Tells the watcher of the configuration in force, and then of each change before its {@link #update} completes. It
     * runs on the control loop.
     *
     * @return stops watching
     */
    Runnable watch(Consumer<RouterConfig> watcher);

    /** Pings a node and takes in its answer. It fails with an {@link io.lnet.api.ErrnoException}. */
    CompletableFuture<PeerStatus> discover(Nid target, Duration timeout);

    /** As {@link Administration#ping}, from that local NI. */
    CompletableFuture<PingInfo> pingFrom(Nid source, Nid target, Duration timeout);

    /** Forgets the discovered node that has this NID. False if there is none, or it is configured or a gateway. */
    CompletableFuture<Boolean> forgetPeer(Nid nid);

    /** Sets the health, from 0 to 1000, of the local NIs that match, and returns how many did. */
    CompletableFuture<Integer> setNiHealth(Predicate<Nid> which, int health);

    /** Like {@link #setNiHealth}, for peer NIs. */
    CompletableFuture<Integer> setPeerHealth(Predicate<Nid> which, int health);

    /** Marks peer NIs up or down until they next speak for themselves, and returns how many matched. */
    CompletableFuture<Integer> setPeerState(Predicate<Nid> which, boolean up);

    /** Zeroes the counters of {@link Administration#statistics}. */
    CompletableFuture<Void> resetStatistics();

    CompletableFuture<ForwardingStatus> forwarding();

    /**
     * Begins or ends a drain, which advertises that routing is off whatever the configuration says, and outlasts a restart.
     * If it cannot be saved, it still takes effect, and the future fails with an {@link java.io.UncheckedIOException}.
     */
    CompletableFuture<Void> drain(boolean drained);

    CompletableFuture<Void> addFault(FaultRule rule);

    /** Removes the rules that match, lets the messages that they delay go on, and returns how many rules there were. */
    CompletableFuture<Integer> removeFaults(Predicate<FaultRule> which);

    CompletableFuture<List<FaultStatus>> faults();

    /** Zeroes the counters of the rules of that kind. */
    CompletableFuture<Void> resetFaults(FaultRule.Kind kind);
}
