package io.lnet.network.limits;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.router.platform.NativePlatform;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A real listener with a caller waiting and no descriptor to spare. It prints what that cost, and whether it recovers. */
final class Starvation {
    private Starvation() {}

    public static void main(String[] arguments) throws Exception {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Semaphore accepted = new Semaphore(0);
        try (NativePlatform platform = NativePlatform.start("starved", 1)) {
            EventLoop loop = platform.control();
            Listener listener = call(loop, () -> platform.sockets()
                    .listen(loop, new InetSocketAddress(loopback, 0), 16, socket -> accepted.release()));
            // Classes cannot be loaded without a descriptor, so each step runs once beforehand.
            System.out.println("provoking error " + Errno.EMFILE + ", " + Errno.describe(Errno.EMFILE));
            List<AutoCloseable> open = new ArrayList<>();
            open.add(new Socket(loopback, listener.address().getPort()));
            accepted.acquire();
            call(loop, () -> {
                listener.pause();
                return true;
            });
            open.add(new Socket(loopback, listener.address().getPort()));

            long beforeNs = call(loop, threads::getCurrentThreadCpuTime);
            takeEveryDescriptor(open);
            call(loop, () -> {
                listener.acceptor(socket -> accepted.release());
                return true;
            });
            accepted.release(accepted.tryAcquire(1, TimeUnit.SECONDS) ? 1 : 0);
            long spentNs = call(loop, threads::getCurrentThreadCpuTime) - beforeNs;
            for (AutoCloseable each : open) {
                each.close();
            }
            System.out.println("spins: " + (spentNs > TimeUnit.MILLISECONDS.toNanos(500)));
            System.out.println("recovers: " + accepted.tryAcquire(1, TimeUnit.MINUTES));
        }
    }

    private static void takeEveryDescriptor(List<AutoCloseable> open) {
        // The JVM's own threads may give one back, so this goes on after a failure.
        for (int failures = 0; failures < 100; ) {
            try {
                open.add(new FileInputStream("/dev/null"));
            } catch (IOException noneLeft) {
                failures++;
            }
        }
    }

    private static <T> T call(EventLoop loop, Callable<T> task) throws Exception {
        FutureTask<T> future = new FutureTask<>(task);
        loop.execute(future);
        return future.get();
    }
}
