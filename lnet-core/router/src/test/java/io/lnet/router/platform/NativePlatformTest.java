package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.Listener;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.Platform;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import io.lnet.api.io.Watch;
import io.lnet.api.memory.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativePlatformTest extends PipeContract {
    private final NativePlatform platform = NativePlatform.start("contract", 2);

    @AfterEach
    void close() {
        platform.close();
    }

    @Override
    Platform platform() {
        return platform;
    }

    @Override
    <T> T await(CompletableFuture<T> future) {
        return future.copy().orTimeout(1, TimeUnit.MINUTES).join();
    }

    @Test
    void aLoopThatPollsTakesEveryTaskAndStillRunsItsTimers() {
        platform.pollAtMost(Duration.ofMillis(1));
        for (int i = 0; i < 200; i++) {
            assertThat(on(loop(), loop()::inLoop)).isTrue();
        }
        CompletableFuture<Long> firedNs = new CompletableFuture<>();
        long dueNs = loop().nowNs() + 3_000_000;
        loop().execute(() ->
                loop().newTimer(() -> firedNs.complete(loop().nowNs())).scheduleAt(dueNs));
        assertThat(await(firedNs)).isGreaterThanOrEqualTo(dueNs);
    }

    @Test
    void closingEndsThreadsSocketsAndMemory() throws IOException {
        Pair pair = pair();
        Slab slab = await(platform.memory().allocateForPayloads(4096));
        Thread thread = on(loop(), Thread::currentThread);
        platform.close();
        assertThat(thread.isAlive()).isFalse();
        assertThat(slab.memory().scope().isAlive()).isFalse();
        assertThatThrownBy(() -> loop().execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        try (ServerSocket again = new ServerSocket()) {
            again.bind(pair.listener().address());
            assertThat(again.isBound()).isTrue();
        }
    }

    @Test
    void noPipeIsFilledWhereTheKernelsOwnLnetCouldHaveLentThePages(@TempDir Path modules) throws IOException {
        Files.createDirectory(modules.resolve("lnet"));
        NativeSockets sockets = new NativeSockets(modules);
        CompletableFuture<StreamSocket> accepted = new CompletableFuture<>();
        Listener listener = on(loop(), () -> sockets.listen(loop(), ANY_PORT, 1, accepted::complete));
        Probe client = dial(CLIENT, listener.address());
        await(client.writable);
        run(() -> client.sendThenClose(new byte[1]));

        assertThat(readAll(await(accepted), openPipe())).isEqualTo(Pipe.FULL);
        assertThatThrownBy(sockets::openPipe).hasMessageContaining("the kernel's LNet is loaded");
        run(listener::close);
        run(await(accepted)::close);
    }

    /** A splice stops at the urgent byte for ever, while the socket stays readable. */
    @Test
    void urgentDataSendsAPayloadOutOfItsPipe() throws IOException {
        CompletableFuture<StreamSocket> accepted = new CompletableFuture<>();
        Listener listener = listen(ANY_PORT, accepted::complete);
        try (Socket peer = new Socket()) {
            peer.connect(listener.address());
            peer.sendUrgentData(1);
            peer.getOutputStream().write(new byte[10]);

            assertThat(readAll(await(accepted), openPipe())).isEqualTo(Pipe.FULL);
        }
    }

    @Test
    void theLoopGoesOnAfterATaskThrows() {
        loop().execute(() -> {
            throw new AssertionError("thrown on purpose");
        });
        assertThat(on(loop(), () -> true)).isTrue();
    }

    @Test
    void anotherLoopsSocketIsRefused() {
        StreamSocket socket = pair().client().socket;
        assertThatThrownBy(() -> on(platform.control(), socket::unacknowledgedBytes))
                .hasRootCauseMessage("contract-control used what belongs to contract-loop-0");
    }

    @Test
    void aWatchFiresWhileItsDescriptorIsReadableAndOnceForAHangUp() {
        Syscalls syscalls = Syscalls.current();
        MemorySegment memory = Arena.ofAuto().allocate(ValueLayout.JAVA_INT, 2);
        assertThat(Libc.PIPE2.call(syscalls.state(), memory.address(), Libc.SOCK_NONBLOCK | Libc.SOCK_CLOEXEC))
                .isZero();
        int[] pipe = memory.toArray(ValueLayout.JAVA_INT);
        AtomicInteger calls = new AtomicInteger();
        Watch watch = on(loop(), () -> loop().watch(pipe[0], calls::incrementAndGet));
        settle();
        assertThat(calls).hasValue(0);
        assertThat(Libc.WRITE.callWithoutErrno(pipe[1], memory.address(), 1)).isOne();
        settle();
        assertThat(calls).hasValueGreaterThan(1);
        on(loop(), () -> {
            calls.set(0);
            syscalls.close(pipe[1]);
            return Libc.READ.callWithoutErrno(pipe[0], memory.address(), 1);
        });
        settle();
        assertThat(calls).hasValue(1);
        run(watch::cancel);
        syscalls.close(pipe[0]);
    }

    @Test
    void threadsDoNotKeepTheClassLoaderOfWhoeverStartedThem() throws IOException {
        Thread caller = Thread.currentThread();
        ClassLoader own = caller.getContextClassLoader();
        try (URLClassLoader foreign = new URLClassLoader(new URL[0])) {
            caller.setContextClassLoader(foreign);
            try (NativePlatform other = NativePlatform.start("other", 1)) {
                for (Executor executor : List.of(other.control(), other.background())) {
                    assertThat(await(CompletableFuture.supplyAsync(
                                    () -> Thread.currentThread().getContextClassLoader(), executor)))
                            .isSameAs(NativePlatform.class.getClassLoader());
                }
            }
        } finally {
            caller.setContextClassLoader(own);
        }
    }

    @Test
    void steadyTrafficWithTimersAndTasksAllocatesNothingOfItsOwn() {
        Pair pair = pair();
        long threadId = on(loop(), () -> Thread.currentThread().threadId());
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Echo client = on(loop(), () -> new Echo(pair.client().socket));
        on(loop(), () -> new Echo(pair.server().socket));
        int rounds = 20_000;
        await(on(loop(), () -> client.serve(rounds)));
        long before = threads.getThreadAllocatedBytes(threadId);
        await(on(loop(), () -> client.serve(rounds)));
        // The JDK slices the errno memory on each of a round's four calls. Only C2, which tests leave off, removes
        // that.
        long slicesBytes = 4 * 40;
        assertThat((threads.getThreadAllocatedBytes(threadId) - before) / rounds)
                .isLessThanOrEqualTo(slicesBytes);
    }

    @Test
    void eventsForBothDirectionsAndChangesOfTheLowWaterMarkAllocateNothing() {
        Pair pair = pair();
        IoVector oneByte = new IoVector(1).add(platform.memory().allocate(1).memory(), 0, 1);
        Spinner spinner = on(loop(), () -> new Spinner(pair.server().socket));
        on(loop(), () -> pair.client().socket.write(oneByte));

        // The JDK links and specialises a call on its first uses, which is less than a byte a turn.
        assertThat(await(spinner.bytesPerTurn)).isZero();
    }

    /** Leaves its socket readable and writable. */
    private final class Spinner implements SocketHandler {
        private static final int TURNS = 20_000;

        final CompletableFuture<Long> bytesPerTurn = new CompletableFuture<>();
        private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        private final StreamSocket socket;
        private int turns;
        private long before;

        Spinner(StreamSocket socket) {
            this.socket = socket;
            socket.detach();
            socket.attach(loop(), this);
            socket.wantWrite(true);
        }

        @Override
        public void onReadable() {
            socket.expect(1 << 20);
            socket.expect(0);
            if (++turns == TURNS) {
                before = threads.getCurrentThreadAllocatedBytes();
            } else if (turns == 2 * TURNS) {
                long bytes = threads.getCurrentThreadAllocatedBytes() - before;
                socket.detach();
                bytesPerTurn.complete(bytes / TURNS);
            }
        }

        @Override
        public void onWritable() {}

        @Override
        public void onError(int errno) {
            bytesPerTurn.completeExceptionally(new ErrnoException("spin", errno));
        }
    }

    /** Returns each message by way of a task and a deferred write. */
    private final class Echo implements SocketHandler {
        private final StreamSocket socket;
        private final MemorySegment memory = platform.memory().allocate(2).memory();
        private final IoVector vector = new IoVector(2).add(memory, 0, 1).add(memory, 1, 1);
        private final Timer timer = loop().newTimer(() -> {});
        private final Runnable write = this::write;
        private final Runnable deferWrite = this::deferWrite;
        private CompletableFuture<Void> done = new CompletableFuture<>();
        private int left = Integer.MAX_VALUE;

        Echo(StreamSocket socket) {
            this.socket = socket;
            socket.detach();
            socket.attach(loop(), this);
        }

        CompletableFuture<Void> serve(int rounds) {
            left = rounds;
            done = new CompletableFuture<>();
            write();
            return done;
        }

        @Override
        public void onReadable() {
            socket.read(vector);
            socket.wantRead(false);
            timer.scheduleAt(loop().nowNs() + 1_000_000_000);
            if (--left > 0) {
                loop().execute(deferWrite);
            } else {
                done.complete(null);
            }
        }

        @Override
        public void onWritable() {}

        @Override
        public void onError(int errno) {
            done.completeExceptionally(new ErrnoException("echo", errno));
        }

        private void deferWrite() {
            loop().defer(write);
        }

        private void write() {
            socket.write(vector);
            socket.wantRead(true);
        }
    }

    @Test
    void aDelegatedReadEndsThoughItsHelperStandsStill() {
        MemorySegment memory = Arena.ofAuto().allocate(200);
        StreamSocket socket = socketWithPayload();
        settle();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        helper().execute(() -> helper().pauseUntil(goOn, Duration.ofHours(1), () -> {}));

        try {
            assertThat(delegate(socket, () -> socket.delegateRead(helper(), memory, 0, 200), socket::finishRead))
                    .isEqualTo(200);
        } finally {
            goOn.complete(null);
        }
    }
}
