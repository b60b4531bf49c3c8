package io.lnet.api.io;

import io.lnet.api.NetId;
import io.lnet.api.memory.Memory;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Everything live on a node: threads, time, sockets and memory. The router owns it and lends it to LNDs and providers.
 * A test swaps in one that runs a whole network on a single thread. Any thread may call.
 */
public interface Platform {
    /** The loops that move messages; {@code loops().get(i).index() == i}. */
    List<EventLoop> loops();

    default Placement placement() {
        return Placement.NONE;
    }

    /** How many loops share the peers of that net. */
    default int loopsServing(NetId net) {
        List<Integer> own = placement().loopsByNet().get(net);
        return own == null ? loops().size() : own.size();
    }

    /** The loop for configuration, listeners and handshakes that have not yet named their peer. */
    EventLoop control();

    /** Runs slow work, such as registering memory, one task at a time and off the loops. */
    Executor background();

    Memory memory();

    Sockets sockets();

    HostInterfaces interfaces();

    default HostRouting routing() {
        return HostRouting.NONE;
    }

    /** From now on the listener gets what a loop's task or handler throws, on that loop, in place of the log. */
    void onFailure(Consumer<Throwable> listener);

    /** Nanoseconds since the epoch, for incarnation stamps. */
    long wallClockNs();

    /** A monotonic clock for timing code, read anew at each call. It stands still where code takes no time. */
    default long stopwatchNs() {
        return 0;
    }

    /**
     * Starts code that may never return, where it holds up nothing else, and returns a way to interrupt it. A platform with
     * one thread has no such place.
     */
    default Runnable runApart(Runnable task) {
        background().execute(task);
        return () -> {};
    }
}
