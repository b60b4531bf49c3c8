package io.lnet.rdmacore;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads on which one device's calls wait for its firmware or the kernel, so that no loop does. They start as they are
 * needed, and end when they are idle. Any thread may call.
 */
final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

    /** Omni-Path takes about 10 ms to end a key, but ends any number in that time. */
    private static final int KEY_THREADS = 256;

    private static final int CONNECTION_THREADS = 64;
    private static final int IDLE_SECONDS = 10;

    /** Apart from the others, so that a storm of connections holds up no transfer. */
    final ForkJoinPool keys;

    final ForkJoinPool connections;

    /** For the calls that may wait for another host, and so could take every thread. */
    final ForkJoinPool dials;

    /** A task that can be submitted again and again, without allocating. */
    @SuppressWarnings("serial") // It is never serialized.
    static final class Job extends ForkJoinTask<@Nullable Void> {
        private final Runnable task;

        Job(Runnable task) {
            this.task = task;
        }

        @Override
        public @Nullable Void getRawResult() {
            return null;
        }

        @Override
        protected void setRawResult(@Nullable Void value) {}

        @Override
        protected boolean exec() {
            runGuarded(task);
            return false;
        }
    }

    Workers(String device) {
        keys = pool(device + "-keys", KEY_THREADS);
        connections = pool(device + "-connections", CONNECTION_THREADS);
        dials = pool(device + "-dials", CONNECTION_THREADS);
    }

    static void runGuarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            LOG.error("A call to an RDMA device failed", e);
        }
    }

    private static ForkJoinPool pool(String name, int threads) {
        ForkJoinPool.ForkJoinWorkerThreadFactory factory = pool -> {
            ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
            thread.setName(name);
            return thread;
        };
        return new ForkJoinPool(threads, factory, null, true, 0, threads, 0, null, IDLE_SECONDS, TimeUnit.SECONDS);
    }
}
