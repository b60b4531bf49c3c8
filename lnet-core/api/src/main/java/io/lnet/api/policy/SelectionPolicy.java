package io.lnet.api.policy;

/** A way to choose among interfaces, published as a service. The router decides what is allowed, a policy what is best. */
public interface SelectionPolicy {
    /** The name that administrators choose it by. */
    String name();

    /** Whether it serves when the administrator has chosen none. */
    default boolean isDefault() {
        return false;
    }

    /** A selector for one event loop. It may be made on another thread. */
    Selector newSelector();
}
