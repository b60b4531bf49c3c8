package io.lnet.router.errors;

import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and logs what should never have been thrown. Only the control loop may call. */
public final class InternalErrors {
    private static final Logger LOG = LoggerFactory.getLogger(InternalErrors.class);

    private final EventLoop control;
    private final LogLimiter limiter = new LogLimiter();
    private final CompletableFuture<String> broken = new CompletableFuture<>();
    private long count;

    public InternalErrors(EventLoop control) {
        this.control = control;
    }

    public void report(String thrower, Throwable failure) {
        count++;
        Throwable cause = unwrap(failure);
        boolean breaks = cause instanceof BrokenInvariant && !broken.isDone();
        if (breaks || limiter.allows(control.nowNs())) {
            // Only text is logged, because a log that kept the exception would keep a replaced LND's classes loaded.
            StringWriter trace = new StringWriter();
            cause.printStackTrace(new PrintWriter(trace));
            LOG.error(
                    "{} threw{}: {}",
                    thrower,
                    limiter.suppressedNote(),
                    trace.toString().strip());
        }
        if (breaks) {
            broken.complete(String.valueOf(cause.getMessage()));
        }
    }

    public long count() {
        return count;
    }

    /** Completes with the first {@link BrokenInvariant}'s text. Any thread may call. */
    public CompletableFuture<String> broken() {
        return broken.copy();
    }

    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
