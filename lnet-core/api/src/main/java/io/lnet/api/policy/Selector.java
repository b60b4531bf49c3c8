package io.lnet.api.policy;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A policy on one event loop. Only that loop calls it, so it needs no locks; it must not block or allocate. An argument
 * is valid only during the call.
 */
@ConsumerType
public interface Selector {
    /** The index of the best candidate. There are at least two. */
    int select(Candidates candidates);

    /** Follows each {@link #select} once, unless policies were swapped in between. A resend is a new choice. */
    default void completed(Outcome outcome) {}
}
