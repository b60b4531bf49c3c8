package io.lnet.internal.host;

import io.lnet.api.io.Platform;
import java.time.Duration;
import java.util.function.Consumer;

/** A platform as its owner sees it. A test swaps in one that runs a whole network on a single thread. */
public interface RouterPlatform extends Platform {
    @Override
    RouterMemory memory();

    default HostRouting routing() {
        return HostRouting.NONE;
    }

    /** Sets how long a loop that moves messages may look for more work before it sleeps. Until then, none does. */
    default void pollAtMost(Duration limit) {}

    /** From now on the listener gets what a loop's task or handler throws, on that loop, in place of the log. */
    void onFailure(Consumer<Throwable> listener);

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
