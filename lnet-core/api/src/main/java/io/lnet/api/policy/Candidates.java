package io.lnet.api.policy;

import io.lnet.api.Nid;

/** A read-only view of the usable interfaces for one message. Signals that other loops own may be slightly stale. */
public interface Candidates {
    int size();

    Nid nid(int index);

    /** From 0 to 1000, which is fully healthy. */
    int health(int index);

    /** Whether the interface has failed. The router offers no such interface. */
    boolean isFatal(int index);

    /** The administrator's priority: lower wins, and unset is 0xFFFFFFFF. */
    long priority(int index);

    /** How far the device is from the payload's memory, in the kernel's units: lower is nearer. */
    int numaDistance(int index);

    /** Free send credits; below zero by the number of messages that wait for one. */
    int availableCredits(int index);

    /** When this loop last chose it, as a count of choices: the lowest has waited longest. */
    long lastUse(int index);
}
