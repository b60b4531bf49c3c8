package io.lnet.router.platform;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/** A handler that records what it hears, and moves bytes through vectors of two ranges. */
final class Probe implements SocketHandler {
    private static final int SPLIT = 72;

    final StreamSocket socket;
    final CompletableFuture<Void> writable = new CompletableFuture<>();
    final CompletableFuture<Void> heard = new CompletableFuture<>();
    final CompletableFuture<byte[]> ended = new CompletableFuture<>();
    final CompletableFuture<Integer> failed = new CompletableFuture<>();
    final ByteArrayOutputStream received = new ByteArrayOutputStream();
    int readables;
    int errors;

    private final MemorySegment inbox = Arena.ofAuto().allocate(1 << 16);
    private final IoVector vector = new IoVector(2);
    private MemorySegment unsent = MemorySegment.NULL;

    Probe(EventLoop loop, StreamSocket socket) {
        this.socket = socket;
        socket.attach(loop, this);
    }

    int write(int length) {
        return socket.write(vector.clear().add(inbox, 0, length));
    }

    void sendThenClose(byte[] bytes) {
        unsent = Arena.ofAuto().allocateFrom(JAVA_BYTE, bytes);
        socket.wantWrite(true);
    }

    @Override
    public void onReadable() {
        readables++;
        int count = socket.read(split(inbox));
        if (count == StreamSocket.END_OF_STREAM) {
            socket.wantRead(false);
            ended.complete(received.toByteArray());
        } else if (count > 0) {
            received.writeBytes(inbox.asSlice(0, count).toArray(JAVA_BYTE));
            heard.complete(null);
        }
    }

    @Override
    public void onWritable() {
        if (unsent.byteSize() == 0) {
            socket.wantWrite(false);
            writable.complete(null);
            return;
        }
        int count;
        do {
            count = socket.write(split(unsent));
            unsent = unsent.asSlice(Math.max(0, count));
        } while (count > 0);
        if (unsent.byteSize() == 0) {
            socket.close();
        }
    }

    @Override
    public void onError(int errno) {
        errors++;
        failed.complete(errno);
        ended.completeExceptionally(new ErrnoException("read", errno));
    }

    private IoVector split(MemorySegment memory) {
        int length = (int) memory.byteSize();
        int first = Math.min(SPLIT, length);
        return vector.clear().add(memory, 0, first).add(memory.asSlice(first), 0, length - first);
    }
}
