package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A socket's reads, or its writes, as another loop makes them, one at a time. The socket's own loop makes a call itself if it
 * needs the result before the helper has come to it, so it never waits for more than one system call.
 */
final class DelegatedCall {
    private final NativeLoop home;
    private final int fd;
    private final boolean writes;
    private final Runnable whenDone;
    private final Runnable task = this::makeAndTell;
    private final IoVector memory = new IoVector(1);

    private @Nullable NativePipe pipe;
    private int pipeOffset;
    private int pipeBytes;
    private boolean isDue;
    private int result;

    DelegatedCall(NativeLoop home, int fd, boolean writes, Runnable whenDone) {
        this.home = home;
        this.fd = fd;
        this.writes = writes;
        this.whenDone = whenDone;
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
        helper.execute(task);
    }

    /** Makes the call unless it has been made, and returns what the kernel said. */
    synchronized int complete() {
        if (isDue) {
            isDue = false;
            // This stands if a bug cuts the call short.
            result = -Errno.EIO;
            result = writes ? write() : read();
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
        try {
            complete();
        } finally {
            home.execute(whenDone);
        }
    }
}
