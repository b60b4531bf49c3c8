package io.lnet.internal.selftest;

/** Tests other nodes that speak lnet_selftest, with this node as console and client. Any thread may call. */
public interface Selftest {
    /** Opens a session on each target, runs the test, and removes the sessions. */
    SelftestRun start(SelftestPlan plan);
}
