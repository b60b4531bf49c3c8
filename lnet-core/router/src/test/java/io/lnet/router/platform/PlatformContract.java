package io.lnet.router.platform;

import static io.lnet.testkit.sim.SimulatedNetwork.address;
import static io.lnet.testkit.sim.SimulatedNetwork.ip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.Listener;
import io.lnet.api.io.Platform;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import io.lnet.testkit.support.Bytes;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every platform promises, so that a test in the simulation says something about the real one. */
abstract class PlatformContract {
    static final InetSocketAddress ANY_PORT = address("127.0.71.1", 0);
    static final InetSocketAddress CLIENT = address("127.0.71.2", 0);

    abstract Platform platform();

    abstract <T> T await(CompletableFuture<T> future);

    EventLoop loop() {
        return platform().loops().getFirst();
    }

    <T> T on(EventLoop loop, Callable<T> task) {
        return await(new CompletableFuture<T>().completeAsync(() -> call(task), loop));
    }

    void run(Runnable task) {
        await(CompletableFuture.runAsync(task, loop()));
    }

    private static <T> T call(Callable<T> task) {
        try {
            return task.call();
        } catch (Exception e) {
            throw new CompletionException(e);
        }
    }

    /** Lets the loop take enough turns for any event that is already due to arrive. */
    void settle() {
        for (int i = 0; i < 3; i++) {
            CompletableFuture<Void> fired = new CompletableFuture<>();
            run(() -> loop().newTimer(() -> fired.complete(null)).scheduleAt(loop().nowNs() + 1));
            await(fired);
        }
    }

    Listener listen(InetSocketAddress address, Consumer<StreamSocket> acceptor) {
        return on(loop(), () -> platform().sockets().listen(loop(), address, 16, acceptor));
    }

    Probe attach(StreamSocket socket) {
        return on(loop(), () -> new Probe(loop(), socket));
    }

    Probe dial(InetSocketAddress local, InetSocketAddress remote) {
        Probe probe = attach(on(loop(), () -> platform().sockets().connect(local, remote)));
        run(() -> probe.socket.wantWrite(true));
        return probe;
    }

    record Pair(Probe client, Probe server, Listener listener) {}

    Pair pair() {
        CompletableFuture<StreamSocket> accepted = new CompletableFuture<>();
        Listener listener = listen(ANY_PORT, accepted::complete);
        Probe client = dial(CLIENT, listener.address());
        await(client.writable);
        return new Pair(client, attach(await(accepted)), listener);
    }

    @Test
    void loopsKnowTheirPlaceAndTheirThread() {
        assertThat(platform().loops()).extracting(EventLoop::index).containsExactly(0, 1);
        assertThat(platform().control().index()).isEqualTo(EventLoop.CONTROL_INDEX);
        assertThat(loop().inLoop()).isFalse();
        assertThat(on(loop(), loop()::inLoop)).isTrue();
        assertThat(on(platform().control(), loop()::inLoop)).isFalse();
    }

    @Test
    void tasksFromAnotherLoopRunInOrder() {
        List<Integer> order = new ArrayList<>();
        on(platform().control(), () -> {
            IntStream.range(0, 50_000).forEach(i -> loop().execute(() -> order.add(i)));
            return true;
        });
        assertThat(on(loop(), () -> order))
                .isEqualTo(IntStream.range(0, 50_000).boxed().toList());
    }

    @Test
    void deferredTasksFollowTheBatchAndMayDeferMore() {
        List<String> order = new ArrayList<>();
        run(() -> {
            loop().execute(() -> loop().defer(() -> {
                order.add("deferred");
                loop().defer(() -> order.add("deferred again"));
            }));
            loop().execute(() -> order.add("task"));
        });
        settle();
        assertThat(order).containsExactly("task", "deferred", "deferred again");
    }

    @Test
    void aPausedLoopRunsNothingUntilItsSignalAndThenTheGivenTaskFirst() {
        List<String> order = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> signal = new CompletableFuture<>();
        loop().execute(() -> {
            loop().execute(() -> order.add("task"));
            platform().control().execute(() -> {
                order.add("signal");
                signal.complete(null);
            });
            loop().pauseUntil(signal, Duration.ofMinutes(1), () -> order.add("first"));
        });
        settle();
        assertThat(order).containsExactly("signal", "first", "task");
    }

    @Test
    void aPauseEndsAtItsLimit() {
        CompletableFuture<Boolean> resumed = new CompletableFuture<>();
        loop().execute(() ->
                loop().pauseUntil(new CompletableFuture<>(), Duration.ofMillis(1), () -> resumed.complete(true)));
        assertThat(await(resumed)).isTrue();
    }

    @Test
    void timersFireOnceInDeadlineOrderAndNeverEarly() {
        List<String> order = new ArrayList<>();
        CompletableFuture<Long> lateness = new CompletableFuture<>();
        Timer moved = loop().newTimer(() -> order.add("moved"));
        run(() -> {
            long nowNs = loop().nowNs();
            Timer cancelled = loop().newTimer(() -> order.add("cancelled"));
            cancelled.scheduleAt(nowNs);
            moved.scheduleAt(nowNs);
            loop().newTimer(() -> order.add("first")).scheduleAt(nowNs + 1_000_000);
            moved.scheduleAt(nowNs + 2_000_000);
            cancelled.cancel();
            long lastNs = nowNs + 20_000_000;
            loop().newTimer(() -> lateness.complete(loop().nowNs() - lastNs)).scheduleAt(lastNs);
        });
        assertThat(await(lateness)).isNotNegative();
        assertThat(order).containsExactly("first", "moved");
        assertThat(on(loop(), moved::isScheduled)).isFalse();
    }

    @Test
    void aTimerThatKeepsFallingDueDoesNotStarveTasks() {
        Timer[] eager = new Timer[1];
        eager[0] = loop().newTimer(() -> eager[0].scheduleAt(0));
        run(() -> eager[0].scheduleAt(0));
        assertThat(on(loop(), eager[0]::isScheduled)).isTrue();
        run(eager[0]::cancel);
    }

    @Test
    void bothEndsAgreeOnTheAddresses() {
        Pair pair = pair();
        assertThat(pair.server.socket.remoteAddress()).isEqualTo(pair.client.socket.localAddress());
        assertThat(pair.server.socket.localAddress()).isEqualTo(pair.listener.address());
        assertThat(pair.client.socket.localAddress().getAddress()).isEqualTo(CLIENT.getAddress());
    }

    @Test
    void aWriterIsHeldBackUntilTheReaderResumesAndNothingIsLost() {
        Pair pair = pair();
        byte[] bytes = Bytes.pattern(24 << 20);
        run(() -> {
            pair.server.socket.wantRead(false);
            pair.client.sendThenClose(bytes);
        });
        settle();
        assertThat(on(loop(), pair.client.socket::unacknowledgedBytes)).isPositive();
        assertThat(on(loop(), () -> pair.server.readables)).isZero();
        run(() -> pair.server.socket.wantRead(true));
        assertThat(Arrays.mismatch(await(pair.server.ended), bytes)).isEqualTo(-1);
    }

    @Test
    void bytesWrittenAreSentEvenIfTheWriterClosesOverUnreadOnes() {
        Pair pair = pair();
        run(() -> {
            pair.client.socket.wantRead(false);
            pair.server.socket.wantRead(false);
            pair.server.write(1);
        });
        settle();
        byte[] bytes = Bytes.pattern(400_000);
        run(() -> pair.client.sendThenClose(bytes));
        settle();
        run(() -> pair.server.socket.wantRead(true));
        assertThat(Arrays.mismatch(await(pair.server.ended), bytes)).isEqualTo(-1);
    }

    @Test
    void aSocketMovesToAnotherLoopWithItsUnreadBytes() {
        Pair pair = pair();
        run(() -> {
            pair.client.sendThenClose(new byte[] {1, 2, 3});
            pair.server.socket.detach();
        });
        EventLoop other = platform().loops().getLast();
        Probe moved = on(other, () -> new Probe(other, pair.server.socket));
        assertThat(await(moved.ended)).containsExactly(1, 2, 3);
        assertThat(pair.server.readables).isZero();
    }

    @Test
    void readsAndWritesTellWhenThereIsNothingToDo() {
        StreamSocket socket = pair().client.socket;
        IoVector one = new IoVector(1).add(platform().memory().allocate(1).memory(), 0, 1);
        assertThat(on(loop(), () -> socket.read(one))).isZero();
        assertThat(on(loop(), () -> socket.read(new IoVector(1)))).isZero();
        run(socket::close);
        run(socket::close);
        assertThat(on(loop(), () -> socket.write(one))).isEqualTo(-Errno.EBADF);
    }

    @Test
    void aRefusedConnectArrivesAsOneErrorAndNeverAsWritable() {
        Pair pair = pair();
        run(pair.listener::close);
        Probe refused = dial(CLIENT, pair.listener.address());
        assertThat(await(refused.failed)).isEqualTo(Errno.ECONNREFUSED);
        run(() -> refused.socket.wantWrite(true));
        settle();
        assertThat(refused.errors).isOne();
        assertThat(refused.writable).isNotDone();
    }

    @Test
    void aBrokenConnectionIsReportedEvenIfNothingWasAskedFor() {
        Pair pair = pair();
        run(() -> {
            pair.client.socket.wantRead(false);
            pair.server.socket.close();
        });
        settle();
        run(() -> pair.client.write(1));
        assertThat(await(pair.client.failed)).isEqualTo(Errno.EPIPE);
        assertThat(on(loop(), () -> pair.client.write(1))).isEqualTo(-Errno.EPIPE);
    }

    @Test
    void aPeersLastBytesComeBeforeTheError() {
        Pair pair = pair();
        run(() -> {
            pair.server.write(1);
            pair.server.socket.close();
            pair.client.write(1);
        });
        await(pair.client.failed);
        assertThat(pair.client.received.size()).isOne();
    }

    @Test
    void addressesThatCannotBeBoundAreRefusedAtOnce() {
        Pair pair = pair();
        InetSocketAddress taken = pair.listener.address();
        assertThatThrownBy(() -> listen(taken, socket -> {}))
                .hasRootCauseMessage("bind 127.0.71.1:" + taken.getPort() + ": Address already in use");
        assertThatThrownBy(() -> dial(pair.client.socket.localAddress(), taken))
                .cause()
                .isInstanceOfSatisfying(
                        ErrnoException.class, e -> assertThat(e.errno()).isIn(Errno.EADDRINUSE, Errno.EADDRNOTAVAIL));
    }

    @Test
    void aReplacedAcceptorGetsTheNextConnection() {
        Pair pair = pair();
        CompletableFuture<StreamSocket> next = new CompletableFuture<>();
        run(() -> pair.listener.acceptor(next::complete));
        Probe second = dial(CLIENT, pair.listener.address());
        assertThat(await(next).remoteAddress()).isEqualTo(second.socket.localAddress());
    }

    @Test
    void everyLoopbackAddressBelongsToTheLoopbackDevice() {
        HostInterfaces interfaces = platform().interfaces();
        assertThat(interfaces.byAddress(ip("127.9.8.7")))
                .contains(new HostInterface("lo", ip("127.9.8.7"), true, 0, -1));
        assertThat(interfaces.byName("lo", StandardProtocolFamily.INET).map(HostInterface::address))
                .contains(ip("127.0.0.1"));
        assertThat(interfaces.byName("../missing", StandardProtocolFamily.INET)).isEmpty();
    }
}
