package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.admin.Administration;
import io.lnet.api.admin.SelectionException;
import io.lnet.api.config.RouterConfig;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** What one command works on, and where its output goes. */
record Invocation(Administration router, RouterConfig config, PrintWriter out) {
    /** How long the router may take over a question that needs no network. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    <T> T ask(Function<Administration, CompletableFuture<T>> question) {
        return await(question.apply(router), System.nanoTime() + PATIENCE.toNanos());
    }

    void print(Layout layout, Block document) {
        out.print(layout.write(document));
    }

    /** The router's answer, or a {@link CommandFailure}. */
    static <T> T await(CompletableFuture<T> answer, long deadlineNs) {
        try {
            return answer.get(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof SelectionException refusal) {
                throw new CommandFailure(Errno.EINVAL, String.valueOf(refusal.getMessage()));
            }
            throw cause instanceof ErrnoException failure
                    ? new CommandFailure(failure.errno(), Errno.describe(failure.errno()))
                    : new CommandFailure(Errno.EIO, cause.toString());
        } catch (TimeoutException e) {
            throw new CommandFailure(Errno.ETIMEDOUT, "the router's event loops do not answer");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure(Errno.EINTR, "the command was interrupted");
        }
    }
}
