package io.lnet.iwarp;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.SocketHandler;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Owns a socket while MPA frames cross it, up to a deadline. It never reads past a frame, where the FPDUs begin. */
final class MpaExchange implements SocketHandler {
    /** For a step that waits on the peer's stack alone. */
    static final long TIMEOUT_NS = TimeUnit.SECONDS.toNanos(10);

    /** For a step that waits on an application's answer. */
    static final long ANSWER_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(30);

    private final Workspace workspace;
    private final StreamSocket socket;
    private final Timer deadline;
    private final IntConsumer onFailure;
    private byte[] frame = new byte[0];
    private int done;
    private boolean expectsReply;
    private Runnable onSent = () -> {};
    private Consumer<MpaFrame> onReceived = received -> {};

    /** A failure closes the socket, and then reports its error number. */
    MpaExchange(Workspace workspace, StreamSocket socket, long timeoutNs, IntConsumer onFailure) {
        this.workspace = workspace;
        this.socket = socket;
        this.onFailure = onFailure;
        deadline = workspace.loop.newTimer(() -> onError(Errno.ETIMEDOUT));
        deadline.scheduleAt(workspace.loop.nowNs() + timeoutNs);
        socket.attach(workspace.loop, this);
        socket.wantRead(false);
    }

    /** Sends a last frame and closes, with nobody waiting for the outcome. */
    static void sendAndClose(Workspace workspace, StreamSocket socket, MpaFrame last) {
        MpaExchange exchange = new MpaExchange(workspace, socket, TIMEOUT_NS, errno -> {});
        exchange.send(last, exchange::close);
    }

    void send(MpaFrame outgoing, Runnable then) {
        frame = outgoing.encode();
        done = 0;
        onSent = then;
        socket.wantWrite(true);
    }

    void receive(boolean reply, Consumer<MpaFrame> then) {
        frame = new byte[MpaFrame.HEADER_BYTES];
        done = 0;
        expectsReply = reply;
        onReceived = then;
        socket.wantRead(true);
    }

    /** Ends the exchange and gives up the socket, detached. */
    StreamSocket release() {
        deadline.cancel();
        socket.detach();
        return socket;
    }

    void close() {
        deadline.cancel();
        socket.close();
    }

    @Override
    public void onWritable() {
        int left = frame.length - done;
        MemorySegment.copy(frame, done, workspace.outbox, ValueLayout.JAVA_BYTE, 0, left);
        int count = socket.write(workspace.vector.clear().add(workspace.outbox, 0, left));
        if (count < 0) {
            onError(-count);
            return;
        }
        done += count;
        if (done == frame.length) {
            socket.wantWrite(false);
            onSent.run();
        }
    }

    @Override
    public void onReadable() {
        int count = socket.read(workspace.vector.clear().add(workspace.inbox, 0, frame.length - done));
        if (count < 0) {
            onError(count == StreamSocket.END_OF_STREAM ? Errno.ECONNRESET : -count);
            return;
        }
        MemorySegment.copy(workspace.inbox, ValueLayout.JAVA_BYTE, 0, frame, done, count);
        done += count;
        try {
            if (done == MpaFrame.HEADER_BYTES) {
                frame = Arrays.copyOf(frame, MpaFrame.frameBytes(frame, expectsReply));
            }
            if (done == frame.length) {
                socket.wantRead(false);
                onReceived.accept(MpaFrame.decode(frame, expectsReply));
            }
        } catch (ErrnoException e) {
            workspace.warnClosing(socket.remoteAddress(), String.valueOf(e.getMessage()));
            onError(e.errno());
        }
    }

    @Override
    public void onError(int errno) {
        close();
        onFailure.accept(errno);
    }
}
