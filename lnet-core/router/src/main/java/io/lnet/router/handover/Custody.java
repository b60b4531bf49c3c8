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
public final class Custody<T extends Inheritable> {
    private static final Logger LOG = LoggerFactory.getLogger(Custody.class);

    private final LndFailures failures;
    private @Nullable T live;
    private @Nullable Handover kept;
    private @Nullable T heir;
    private boolean heirCommitted;

    public Custody(T live, LndFailures failures) {
        this.failures = failures;
        this.live = live;
    }

    /** Null while it is suspended. */
    public @Nullable T live() {
        return live;
    }

    /** Suspends the live part, and drops any heir. Returns the handover. */
    public Handover suspend() {
        dropHeir();
        if (live != null) {
            kept = live.suspend();
            live = null;
        }
        return Objects.requireNonNull(kept);
    }

    public T inherit(Function<Handover, T> successor) {
        T inherited = successor.apply(Objects.requireNonNull(kept));
        heir = inherited;
        return inherited;
    }

    /** The heir attaches. The loop must run nothing else before {@link #confirmHeir} or {@link #dropHeir}. */
    public void commit() {
        heirCommitted = true;
        Objects.requireNonNull(heir).commit();
    }

    public T confirmHeir() {
        T confirmed = Objects.requireNonNull(heir);
        heir = null;
        heirCommitted = false;
        live = confirmed;
        kept = null;
        return confirmed;
    }

    /** The heir has not run, so the handover that it was made from still holds, and what it writes is not needed. */
    public void dropHeir() {
        T dropped = heir;
        boolean attached = heirCommitted;
        heir = null;
        heirCommitted = false;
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
                .thenCompose(now -> new Estate(suspend()).windUp(memory))
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        failures.threw(failure, Remedy.COLD_START);
                    }
                });
    }
}
