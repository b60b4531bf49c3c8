package io.lnet.internal.selftest;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A test that has been started. Any thread may call; the future completes on a loop, so do not block in it. */
public interface SelftestRun {
    /** One status for each target, in the plan's order. */
    CompletableFuture<List<SelftestStatus>> status();

    /** Sends no more, and removes the sessions. It does not wait, and does nothing to a run that has ended. */
    void stop();
}
