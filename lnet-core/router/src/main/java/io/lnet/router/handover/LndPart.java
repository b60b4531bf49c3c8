package io.lnet.router.handover;

import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Inheritable;
import io.lnet.api.memory.Memory;
import io.lnet.router.errors.LndFailures;
import io.lnet.router.errors.LndFailures.Remedy;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One part of an LND, which is either live code or the handover that the code left. Each step either completes or changes
 * nothing, so the part always has exactly one keeper. Only the part's loop may call.
 */
public final class LndPart<T extends Inheritable> {
    private static final Logger LOG = LoggerFactory.getLogger(LndPart.class);

    private final LndFailures failures;
    private @Nullable T live;
    private @Nullable Handover kept;
    private @Nullable T successor;
    private boolean successorCommitted;

    public LndPart(T live, LndFailures failures) {
        this.failures = failures;
        this.live = live;
    }

    /** Null while it is suspended. */
    public @Nullable T live() {
        return live;
    }

    /** Suspends the live part, and drops any successor. Returns the handover. */
    public Handover suspend() {
        dropSuccessor();
        if (live != null) {
            kept = live.suspend();
            live = null;
        }
        return Objects.requireNonNull(kept);
    }

    public T inherit(Function<Handover, T> reader) {
        T inherited = reader.apply(Objects.requireNonNull(kept));
        successor = inherited;
        return inherited;
    }

    /** The successor attaches. The loop must run nothing else before {@link #confirmSuccessor} or {@link #dropSuccessor}. */
    public void commit() {
        successorCommitted = true;
        Objects.requireNonNull(successor).commit();
    }

    public T confirmSuccessor() {
        T confirmed = Objects.requireNonNull(successor);
        successor = null;
        successorCommitted = false;
        live = confirmed;
        kept = null;
        return confirmed;
    }

    /** The successor has not run, so the handover that it was made from still holds, and what it writes is not needed. */
    public void dropSuccessor() {
        T dropped = successor;
        boolean attached = successorCommitted;
        successor = null;
        successorCommitted = false;
        try {
            if (dropped != null && attached) {
                dropped.suspend();
            }
        } catch (RuntimeException | Error failure) {
            LOG.error("An LND that did not take over also failed to let go: {}", failure.toString());
        }
    }

    /**
     * Ends the part: closes it if it is live, and otherwise winds up its handover. One that fails to close may still hand
     * over what it has. If it can do neither, the future fails.
     */
    public CompletableFuture<Void> close(Function<T, CompletableFuture<Void>> closeLive, Memory memory) {
        T part = live;
        if (part == null) {
            return windUp(memory);
        }
        return CompletableFuture.allOf()
                .thenCompose(now -> closeLive.apply(part))
                .exceptionallyCompose(failure -> {
                    failures.threw(failure, Remedy.COLD_START);
                    return windUp(memory);
                });
    }

    /** The same for a part that holds no messages, and closes at once. It never fails. */
    public CompletableFuture<Void> closeAtOnce(Consumer<T> closeLive, Memory memory) {
        return close(part -> CompletableFuture.allOf().thenRun(() -> closeLive.accept(part)), memory)
                .exceptionally(reported -> null);
    }

    private CompletableFuture<Void> windUp(Memory memory) {
        return CompletableFuture.allOf()
                .thenCompose(now -> new HandoverResources(suspend()).windUp(memory))
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        failures.threw(failure, Remedy.COLD_START);
                    }
                });
    }
}
