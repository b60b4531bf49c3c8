package io.lnet.router.platform;

import java.lang.foreign.Arena;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A loop's thread. It carries the loop's {@link Syscalls}, which spares a thread-local. */
final class LoopThread extends Thread {
    private final Runnable body;
    private @Nullable Syscalls syscalls;

    LoopThread(String name, Runnable body) {
        super(null, null, name, 0, false);
        this.body = body;
        detachFromCreator(this);
    }

    /** A thread inherits its creator's context class loader, which would pin a bundle that may be replaced. */
    static Thread detachFromCreator(Thread thread) {
        thread.setContextClassLoader(LoopThread.class.getClassLoader());
        thread.setDaemon(true);
        return thread;
    }

    Syscalls syscalls() {
        return Objects.requireNonNull(syscalls);
    }

    @Override
    public void run() {
        try (Arena arena = Arena.ofConfined()) {
            syscalls = new Syscalls(arena);
            body.run();
        }
    }
}
