package io.lnet.api.policy;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A way to choose among interfaces, published as a service. The router decides what is allowed, a policy what is best.
 * These methods are called off the loops, on any thread.
 */
@ConsumerType
public interface SelectionPolicy {
    /** The name that administrators choose it by; see {@link PolicyNames}. */
    String name();

    /** Whether it serves when the administrator has chosen none. */
    default boolean isDefault() {
        return false;
    }

    /** A selector that shares no changing state with any other: one for each loop, and more for trials and explaining. */
    Selector newSelector();

    /** What an interface's {@link Candidates#notes} mean, in a few words for {@code lnetctl policy explain}. */
    default String describe(long[] notes) {
        return "";
    }
}
