package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** What every platform's pipes do, and the wait for a whole payload. */
abstract class PipeContract extends PlatformContract {
    private static final byte[] PAYLOAD = Bytes.pattern(200);

    Pipe openPipe() {
        return on(loop(), () -> platform().sockets().openPipe());
    }

    /** Reads the socket into the pipe, and returns the first result that is no count of bytes. */
    int readAll(StreamSocket socket, Pipe pipe) {
        CompletableFuture<Integer> end = new CompletableFuture<>();
        run(() -> {
            socket.detach();
            socket.attach(loop(), new SocketHandler() {
                @Override
                public void onReadable() {
                    int count = socket.read(pipe, 1000);
                    if (count < 0) {
                        socket.detach();
                        end.complete(count);
                    }
                }

                @Override
                public void onWritable() {}

                @Override
                public void onError(int errno) {
                    end.complete(-errno);
                }
            });
        });
        return await(end);
    }

    /** A socket that has the payload to read, and then its end. */
    StreamSocket socketWithPayload() {
        Pair pair = pair();
        run(() -> {
            pair.server().socket.wantRead(false);
            pair.client().sendThenClose(PAYLOAD);
        });
        return pair.server().socket;
    }

    private Pipe pipeWithPayload() {
        Pipe pipe = openPipe();
        assertThat(readAll(socketWithPayload(), pipe)).isEqualTo(StreamSocket.END_OF_STREAM);
        return pipe;
    }

    private byte[] send(Pipe pipe, int offset) {
        Pair pair = pair();
        run(() -> {
            for (int done = offset; done < pipe.size(); ) {
                int count = pair.client().socket.write(new IoVector(0), pipe, done);
                assertThat(count).isNotNegative();
                done += count;
            }
            pair.client().socket.close();
        });
        return await(pair.server().ended);
    }

    private void failToSend(Pipe pipe) {
        StreamSocket socket = pair().client().socket;
        run(() -> {
            socket.close();
            assertThat(socket.write(new IoVector(0), pipe, 0)).isNegative();
        });
    }

    @Test
    void aPipeCanBeSentAgainFromAnyOffsetAndStillBeMovedToMemory() {
        Pipe pipe = pipeWithPayload();

        failToSend(pipe);
        assertThat(send(pipe, 120)).isEqualTo(Arrays.copyOfRange(PAYLOAD, 120, 200));
        assertThat(send(pipe, 0)).isEqualTo(PAYLOAD);

        MemorySegment memory = Arena.ofAuto().allocate(207);
        run(() -> pipe.moveTo(memory, 7));
        assertThat(memory.asSlice(7).toArray(JAVA_BYTE)).isEqualTo(PAYLOAD);
        assertThat(pipe.size()).isZero();
    }

    @Test
    void aClearedPipeKeepsNothingOfAPayloadThatASocketRefused() {
        Pipe pipe = pipeWithPayload();
        failToSend(pipe);

        run(pipe::clear);
        MemorySegment next = Arena.ofAuto().allocateFrom(JAVA_BYTE, new byte[] {1, 2, 3});

        assertThat(on(loop(), () -> pipe.add(next, 0, 3))).isTrue();
        assertThat(send(pipe, 0)).containsExactly(1, 2, 3);
    }

    @Test
    void aFullPipeSaysSoAndLeavesTheBytesInTheSocket() {
        Pipe pipe = openPipe();
        MemorySegment page = Arena.ofAuto().allocate(4096);
        int added = 0;
        while (on(loop(), () -> pipe.add(page, 0, 4096))) {
            added += 4096;
        }
        StreamSocket socket = socketWithPayload();

        assertThat(added).isGreaterThanOrEqualTo(1 << 20);
        assertThat(readAll(socket, pipe)).isEqualTo(Pipe.FULL);
        assertThat(await(attach(socket).ended)).isEqualTo(PAYLOAD);
    }

    @Test
    void bytesAreReportedEvenIfThoseThatWereExpectedNeverCome() {
        Pair pair = pair();
        run(() -> {
            pair.server().socket.expect(1 << 20);
            pair.client().write(1);
        });

        await(pair.server().heard);
        assertThat(on(loop(), pair.server().received::size)).isOne();
    }

    @Test
    void anotherLoopCanWriteAPartOfAPipeAndOfMemory() {
        Pipe pipe = pipeWithPayload();
        MemorySegment memory = Arena.ofAuto().allocateFrom(JAVA_BYTE, PAYLOAD);
        Pair pair = pair();
        StreamSocket socket = pair.client().socket;

        delegateAll(socket, 20, 120, at -> socket.delegateWrite(helper(), pipe, at, 120 - at), socket::finishWrite);
        delegateAll(socket, 120, 170, at -> socket.delegateWrite(helper(), memory, at, 170 - at), socket::finishWrite);
        run(socket::close);

        assertThat(await(pair.server().ended)).isEqualTo(Arrays.copyOfRange(PAYLOAD, 20, 170));
    }

    @Test
    void anotherLoopCanReadIntoAPipeAndIntoMemory() {
        Pipe pipe = openPipe();
        MemorySegment memory = Arena.ofAuto().allocate(200);
        StreamSocket socket = socketWithPayload();
        settle();

        delegateAll(socket, 0, 120, at -> socket.delegateRead(helper(), pipe, 120 - at), socket::finishRead);
        delegateAll(socket, 120, 200, at -> socket.delegateRead(helper(), memory, at, 200 - at), socket::finishRead);
        settle();
        assertThat(delegate(socket, () -> socket.delegateRead(helper(), memory, 0, 1), socket::finishRead))
                .isEqualTo(StreamSocket.END_OF_STREAM);

        run(() -> pipe.moveTo(memory, 0));
        assertThat(memory.toArray(JAVA_BYTE)).isEqualTo(PAYLOAD);
    }

    @Test
    void closingCompletesADelegatedWriteOnceThoughItsHelperStandsStill() {
        MemorySegment memory = Arena.ofAuto().allocateFrom(JAVA_BYTE, PAYLOAD);
        Pair pair = pair();
        StreamSocket socket = pair.client().socket;
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        helper().execute(() -> helper().pauseUntil(goOn, Duration.ofMinutes(1), () -> {}));

        run(() -> {
            socket.delegateWrite(helper(), memory, 0, 200);
            socket.close();
        });
        goOn.complete(null);

        await(CompletableFuture.runAsync(() -> {}, helper()));
        assertThat(on(loop(), socket::writtenBytes)).isEqualTo(200);
        assertThat(await(pair.server().ended)).isEqualTo(PAYLOAD);
    }

    EventLoop helper() {
        return platform().loops().getLast();
    }

    private void delegateAll(StreamSocket socket, int from, int to, IntConsumer startAt, IntSupplier finish) {
        for (int done = from; done < to; ) {
            int at = done;
            int count = delegate(socket, () -> startAt.accept(at), finish);
            assertThat(count).isBetween(0, to - at);
            done += count;
        }
    }

    /** Starts a delegated call, and finishes it at the socket's next event. */
    int delegate(StreamSocket socket, Runnable start, IntSupplier finish) {
        CompletableFuture<Integer> result = new CompletableFuture<>();
        run(() -> {
            socket.detach();
            socket.attach(loop(), new SocketHandler() {
                @Override
                public void onReadable() {
                    socket.detach();
                    result.complete(finish.getAsInt());
                }

                @Override
                public void onWritable() {
                    onReadable();
                }

                @Override
                public void onError(int errno) {
                    result.complete(-errno);
                }
            });
            start.run();
        });
        return await(result);
    }
}
