package io.lnet.router.admin;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A tool's question to another node, which fails with ETIMEDOUT unless it ends in time. On the control loop. */
final class TimedQuestion<T> {
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private final String action;
    private final Timer timer;

    private TimedQuestion(EventLoop control, String action) {
        this.action = action;
        this.timer = control.newTimer(() -> fail(Errno.ETIMEDOUT));
    }

    /** Any thread may call. The action leads the text of a failure. */
    static <T> CompletableFuture<T> ask(
            EventLoop control, String action, Duration timeout, Consumer<TimedQuestion<T>> asker) {
        TimedQuestion<T> question = new TimedQuestion<>(control, action);
        control.execute(() -> {
            question.timer.scheduleAt(control.nowNs() + timeout.toNanos());
            asker.accept(question);
        });
        return question.result;
    }

    void answer(T value) {
        timer.cancel();
        result.complete(value);
    }

    void fail(int errno) {
        fail("", errno);
    }

    void fail(String remark, int errno) {
        timer.cancel();
        result.completeExceptionally(new ErrnoException(action + remark, errno));
    }
}
