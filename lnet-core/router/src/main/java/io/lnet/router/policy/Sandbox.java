package io.lnet.router.policy;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.internal.admin.SelectionException;
import io.lnet.internal.host.RouterPlatform;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs a policy's code away from the loops, with a time limit. Only the control loop may call. */
public final class Sandbox {
    static final String LIMIT_PROPERTY = "lnet.policy.trialSeconds";

    private static final int DEFAULT_LIMIT_SECONDS = 5;

    private final int limitSeconds = Math.max(1, Integer.getInteger(LIMIT_PROPERTY, DEFAULT_LIMIT_SECONDS));
    private final RouterPlatform platform;

    public Sandbox(RouterPlatform platform) {
        this.platform = platform;
    }

    /** If the task throws or overruns, the future fails with a {@link SelectionException} that says so. */
    public <T> CompletableFuture<T> call(String subject, Supplier<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        run(
                task,
                result::complete,
                fault -> result.completeExceptionally(new SelectionException(subject + ": " + fault.reason())));
        return result;
    }

    /** One of the listeners runs, once and on the control loop. */
    <T> void run(Supplier<T> task, Consumer<T> passed, Consumer<Fault> failed) {
        EventLoop control = platform.control();
        CompletableFuture<Runnable> interrupt = new CompletableFuture<>();
        Timer limit = control.newTimer(() -> {
            interrupt.getNow(() -> {}).run();
            failed.accept(Fault.of("it did not answer within " + limitSeconds + " s"));
        });
        limit.scheduleAt(control.nowNs() + TimeUnit.SECONDS.toNanos(limitSeconds));
        interrupt.complete(platform.runApart(() -> {
            Runnable verdict = attempt(task, passed, failed);
            control.execute(() -> {
                if (limit.isScheduled()) {
                    limit.cancel();
                    verdict.run();
                }
            });
        }));
    }

    /** Returns the call that tells a listener. */
    private static <T> Runnable attempt(Supplier<T> task, Consumer<T> passed, Consumer<Fault> failed) {
        try {
            T result = task.get();
            return () -> passed.accept(result);
        } catch (Throwable e) {
            Fault fault = Fault.thrown(e);
            return () -> failed.accept(fault);
        }
    }
}
