package io.lnet.metrics;

import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The JDK's HTTP server reads a request and writes its answer on one thread, for as long as the client takes. These threads
 * are interrupted at a deadline, which closes the connection. With none free, the server closes it at once.
 */
final class RequestThreads extends ThreadPoolExecutor {
    private static final int MAX_REQUESTS = 32;
    private static final int IDLE_SECONDS = 120;

    private final Executor atDeadline;

    /** The executor runs each task when a request that began at that moment is overdue. */
    RequestThreads(Executor atDeadline) {
        super(
                0,
                MAX_REQUESTS,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                Thread.ofPlatform().name("lnet-metrics-", 0).daemon().factory());
        this.atDeadline = atDeadline;
    }

    @Override
    public void execute(Runnable request) {
        super.execute(new Timed(request));
    }

    private final class Timed implements Runnable {
        private final Runnable request;
        private final FutureTask<Boolean> task = new FutureTask<>(this::serve);

        Timed(Runnable request) {
            this.request = request;
        }

        @Override
        public void run() {
            task.run();
        }

        private boolean serve() {
            atDeadline.execute(() -> task.cancel(true));
            request.run();
            return true;
        }
    }
}
