package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import io.lnet.api.io.Timer;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A socket's reads, or its writes, as another loop makes them, one at a time. The socket's own loop makes a call itself if it
 * needs the result first, or if the helper is slow to come, so a helper that stands still holds nothing up.
 */
final class DelegatedCall {
    private static final long PATIENCE_NS = TimeUnit.MILLISECONDS.toNanos(5);

    private final NativeLoop home;
    private final int fd;
    private final boolean writes;
    private final Runnable whenDone;
    private final Runnable task = this::makeAndTell;
    private final Runnable tell = this::tell;
    private final Timer patience;
    private final IoVector memory = new IoVector(1);

    private @Nullable NativePipe pipe;
    private int pipeOffset;
    private int pipeBytes;
    private boolean isDue;
    private boolean isUntold;
    private int result;

    DelegatedCall(NativeLoop home, int fd, boolean writes, Runnable whenDone) {
        this.home = home;
        this.fd = fd;
        this.writes = writes;
        this.whenDone = whenDone;
        patience = home.newTimer(tell);
    }

    void start(EventLoop helper, MemorySegment segment, long offset, int bytes) {
        memory.clear().add(segment, offset, bytes);
        start(helper, (NativePipe) null, 0, 0);
    }

    void start(EventLoop helper, @Nullable NativePipe through, int offset, int bytes) {
        synchronized (this) {
            pipe = through;
            pipeOffset = offset;
            pipeBytes = bytes;
            isDue = true;
        }
        patience.scheduleAt(home.nowNs() + PATIENCE_NS);
        isUntold = true;
        helper.execute(task);
    }

    /** Has the result asked for now, unless it has been. Returns whether it had not. */
    boolean tell() {
        if (!isUntold) {
            return false;
        }
        cancelTelling();
        whenDone.run();
        return true;
    }

    void cancelTelling() {
        isUntold = false;
        patience.cancel();
    }

    /** Makes the call unless it has been made, and returns what the kernel said. */
    synchronized int complete() {
        if (isDue) {
            isDue = false;
            try {
                result = writes ? write() : read();
            } catch (RuntimeException | Error bug) {
                // The caller may be closing the socket, and must get through with that.
                result = -Errno.EIO;
                home.execute(() -> home.report(bug));
            }
        }
        return result;
    }

    private int read() {
        return pipe == null ? Syscalls.current().receive(fd, memory) : pipe.takeFrom(fd, pipeBytes);
    }

    private int write() {
        return pipe == null ? Syscalls.current().send(fd, memory, false) : pipe.giveTo(fd, pipeOffset, pipeBytes);
    }

    private void makeAndTell() {
        complete();
        home.execute(tell);
    }
}
