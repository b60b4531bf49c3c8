package io.lnet.bench;

import io.lnet.api.Errno;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** A connection of the bare generator. A batch of frames leaves in one write, and large payloads that arrive never enter the process. */
abstract class BareSocket implements SocketHandler {
    private static final int LARGE_BYTES = 16 << 10;
    private static final int BUFFER_BYTES = 1 << 20;
    private static final int READ_BYTES = 128 << 10;

    /** After a large payload, so many frames are read in pieces of the next size, since the next is likely large too. */
    private static final int CAUTIOUS_FRAMES = 8;

    private static final int CAUTIOUS_READ_BYTES = 512;

    final MemorySegment input = Arena.ofAuto().allocate(READ_BYTES, Long.BYTES);
    final MemorySegment output = Arena.ofAuto().allocate(BUFFER_BYTES, Long.BYTES);
    final CompletableFuture<Void> ready = new CompletableFuture<>();

    private final BareLoop loop;
    private final StreamSocket socket;
    private final Runnable flushTask = this::onWritable;
    private final Queue<Large> large = new ArrayDeque<>();
    private int inputEnd;
    private int toSkip;
    private int cautiousFrames;
    private int outputStart;
    private int outputEnd;
    private boolean willFlush;

    /** A payload that goes out when the output has been written up to that place. */
    private static final class Large {
        private int at;
        private int bytesLeft;

        Large(int at, int bytes) {
            bytesLeft = bytes;
            this.at = at;
        }
    }

    BareSocket(BareLoop loop, StreamSocket socket) {
        this.loop = loop;
        this.socket = socket;
    }

    final void attach() {
        socket.attach(loop.events, this);
    }

    /** Handles what the input has at that place. Returns how many bytes that takes, however many have come, or 0 to wait. */
    abstract int parse(int at, int available) throws ProtocolViolation;

    /** The last chance to add to a write. */
    void beforeFlush() {}

    /** Returns the place of that many more bytes in the output. */
    final int reserve(int bytes) {
        flushSoon();
        if (outputEnd + bytes > BUFFER_BYTES) {
            MemorySegment.copy(output, outputStart, output, 0, outputEnd - outputStart);
            large.forEach(payload -> payload.at -= outputStart);
            outputEnd -= outputStart;
            outputStart = 0;
        }
        outputEnd += bytes;
        return outputEnd - bytes;
    }

    final void add(byte[] bytes) {
        addPayload(bytes, bytes.length);
    }

    /** A payload of that length, which begins with as much of the head as fits if it is small. The rest means nothing. */
    final void addPayload(byte[] head, int bytes) {
        if (bytes >= LARGE_BYTES) {
            large.add(new Large(outputEnd, bytes));
        } else if (bytes > 0) {
            int at = reserve(bytes);
            if (head.length > 0) {
                MemorySegment.copy(head, 0, output, ValueLayout.JAVA_BYTE, at, Math.min(head.length, bytes));
            }
        }
    }

    final void flushSoon() {
        if (!willFlush) {
            willFlush = true;
            loop.events.defer(flushTask);
        }
    }

    @Override
    public final void onWritable() {
        beforeFlush();
        boolean hasRoom = true;
        while (hasRoom && (outputStart < outputEnd || !large.isEmpty())) {
            hasRoom = write();
        }
        willFlush = !hasRoom;
        socket.wantWrite(willFlush);
        if (hasRoom) {
            outputStart = 0;
            outputEnd = 0;
        }
    }

    /** Returns whether the socket took all that it was offered. */
    private boolean write() {
        IoVector vector = loop.vector.clear();
        int from = outputStart;
        Iterator<Large> payloads = large.iterator();
        while (payloads.hasNext() && vector.room() > 2 && vector.totalBytes() < Header.MTU) {
            Large payload = payloads.next();
            vector.add(output, from, payload.at - from).add(loop.zeros, 0, payload.bytesLeft);
            from = payload.at;
        }
        if (!payloads.hasNext()) {
            vector.add(output, from, outputEnd - from);
        }
        int taken = socket.write(vector);
        if (taken < 0) {
            onError(-taken);
            return false;
        }
        advance(taken);
        return taken == vector.totalBytes();
    }

    private void advance(int taken) {
        int left = taken;
        for (Large payload = large.peek(); payload != null && left > payload.at - outputStart; payload = large.peek()) {
            left -= payload.at - outputStart;
            outputStart = payload.at;
            int part = Math.min(left, payload.bytesLeft);
            left -= part;
            payload.bytesLeft -= part;
            if (payload.bytesLeft == 0) {
                large.remove();
            }
        }
        outputStart += left;
    }

    @Override
    public final void onReadable() {
        try {
            boolean mayHaveMore = true;
            while (mayHaveMore) {
                mayHaveMore = toSkip >= LARGE_BYTES ? discard() : read();
            }
            socket.expect(toSkip);
        } catch (ProtocolViolation | RuntimeException e) {
            loop.failure.complete(new Failure("the generator at " + socket.localAddress() + " failed", e));
            socket.close();
        }
    }

    private boolean discard() throws ProtocolViolation {
        int count = socket.read(loop.discard, toSkip);
        if (count == Pipe.FULL) {
            return read();
        }
        loop.discard.clear();
        toSkip -= checked(count);
        parseAll();
        return toSkip == 0;
    }

    private boolean read() throws ProtocolViolation {
        int room = Math.min(READ_BYTES - inputEnd, cautiousFrames > 0 ? toSkip + CAUTIOUS_READ_BYTES : READ_BYTES);
        int count = checked(socket.read(loop.vector.clear().add(input, inputEnd, room)));
        inputEnd += count;
        parseAll();
        return count == room;
    }

    private void parseAll() throws ProtocolViolation {
        int at = 0;
        while (true) {
            int skipped = Math.min(toSkip, inputEnd - at);
            at += skipped;
            toSkip -= skipped;
            if (toSkip > 0) {
                break;
            }
            toSkip = parse(at, inputEnd - at);
            if (toSkip == 0) {
                break;
            }
            cautiousFrames = toSkip >= LARGE_BYTES ? CAUTIOUS_FRAMES : Math.max(0, cautiousFrames - 1);
        }
        inputEnd -= at;
        MemorySegment.copy(input, at, input, 0, inputEnd);
    }

    private static int checked(int count) {
        if (count < 0) {
            throw new Failure(count == StreamSocket.END_OF_STREAM ? "its peer hung up" : Errno.describe(-count));
        }
        return count;
    }

    @Override
    public final void onError(int errno) {
        loop.failure.complete(new Failure("the generator at " + socket.localAddress() + ": " + Errno.describe(errno)));
        socket.close();
    }
}
