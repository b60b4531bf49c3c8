package io.lnet.network.limits;

import io.lnet.api.Errno;
import io.lnet.api.IpText;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.router.platform.NativePlatform;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A real listener with callers waiting and no descriptor to spare. It prints whether it recovers, and after how many ms. */
final class Starvation {
    private static final int CALLERS = 8;
    /** A listener that rests takes half a second over these, and one that spins no time. */
    private static final int COMPLAINTS = 6;

    private Starvation() {}

    public static void main(String[] arguments) throws Exception {
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        Semaphore accepted = new Semaphore(0);
        Semaphore logged = new Semaphore(0);
        System.setErr(new PrintStream(System.out, true) {
            @Override
            public void println(String line) {
                super.println(line);
                logged.release();
            }
        });
        try (NativePlatform platform = NativePlatform.start("starved", 1)) {
            EventLoop loop = platform.control();
            Listener listener = call(
                    loop,
                    () -> platform.sockets()
                            .listen(loop, new InetSocketAddress(loopback, 0), 16, socket -> accepted.release()));
            // Classes cannot be loaded without a descriptor, so each step runs once beforehand.
            System.out.println("Provoking " + Errno.describe(Errno.EMFILE) + " on " + IpText.of(loopback));
            List<AutoCloseable> open = new ArrayList<>();
            open.add(new Socket(loopback, listener.address().getPort()));
            accepted.acquire();
            call(loop, () -> {
                listener.pause();
                return true;
            });
            for (int i = 0; i < CALLERS; i++) {
                open.add(new Socket(loopback, listener.address().getPort()));
            }

            takeEveryDescriptor(open);
            logged.drainPermits();
            long startNs = System.nanoTime();
            call(loop, () -> {
                listener.acceptor(socket -> accepted.release());
                return true;
            });
            System.out.println("complains: " + logged.tryAcquire(COMPLAINTS, 1, TimeUnit.MINUTES));
            for (AutoCloseable each : open) {
                each.close();
            }
            System.out.println("recovers: " + accepted.tryAcquire(CALLERS, 1, TimeUnit.MINUTES));
            System.out.println(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs));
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
