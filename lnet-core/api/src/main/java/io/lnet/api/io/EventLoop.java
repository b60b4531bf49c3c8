package io.lnet.api.io;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One thread that owns a share of the node's state. If a task or handler throws, the loop goes on. Only
 * the loop's own thread may call, except where a method says otherwise.
 */
@ProviderType
public interface EventLoop extends Executor {
    /** The {@link #index} of the control loop. */
    int CONTROL_INDEX = -1;

    /** Its place in {@link Platform#loops}. Any thread may call. */
    int index();

    /** Whether the caller runs on this loop. Any thread may call. */
    boolean inLoop();

    /** A monotonic clock that all of a node's loops share, read once for each batch of events. It is never negative. */
    long nowNs();

    /** For how much of the last milliseconds it has not been waiting, from 0 to 100. Any thread may call. */
    int busyPercent();

    /** Runs the task later on this loop, in order for each caller, without allocating. Any thread may call. */
    @Override
    void execute(Runnable task);

    /**
     * Runs the task after the current batch of events and tasks, and before the loop next waits; this is where writes are
     * gathered and flushed. A deferred task may defer more. It does not allocate.
     */
    void defer(Runnable task);

    /**
     * Stands still until the signal completes or the limit passes, and then runs the task before any other. It must be the
     * caller's last act in its own task. It is for the router, which makes the loops agree on a handover this way.
     */
    void pauseUntil(CompletableFuture<?> signal, Duration limit, Runnable first);

    /** A timer that is not yet scheduled. Any thread may create one. */
    Timer newTimer(Runnable task);

    /** Calls the task whenever the descriptor is readable (level-triggered). The descriptor stays the caller's. */
    Watch watch(int descriptor, Runnable onReadable);
}
