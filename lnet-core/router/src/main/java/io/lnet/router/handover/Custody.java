package io.lnet.router.handover;

import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Inheritable;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One part of an LND, which is either live code or the handover that the code left. Each step either completes or changes
 * nothing, so the part always has exactly one keeper. Only the part's loop may call.
 */
public final class Custody<T extends Inheritable> {
    private @Nullable T live;
    private @Nullable Handover kept;
    private @Nullable T heir;

    public Custody(T live) {
        this.live = live;
    }

    /** Null while it is suspended. */
    public @Nullable T live() {
        return live;
    }

    /** Null while it is live. */
    public @Nullable Handover kept() {
        return kept;
    }

    /** Suspends the live part, and drops an heir that was not committed. Returns the handover. */
    public Handover suspend() {
        heir = null;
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

    public T commit() {
        T committing = Objects.requireNonNull(heir);
        heir = null;
        try {
            committing.commit();
        } catch (RuntimeException | Error failure) {
            try {
                committing.suspend();
            } catch (RuntimeException | Error undoing) {
                failure.addSuppressed(undoing);
            }
            throw failure;
        }
        live = committing;
        kept = null;
        return committing;
    }
}
