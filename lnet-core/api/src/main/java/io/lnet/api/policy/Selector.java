package io.lnet.api.policy;

/** A policy on one event loop. Only that loop calls it, so it needs no locks; it must not block or allocate. */
public interface Selector {
    /** The index of the best candidate. There are at least two, and the view is valid only during the call. */
    int select(Candidates candidates);
}
