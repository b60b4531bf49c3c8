package io.lnet.internal.observe;

import java.util.concurrent.CompletableFuture;

/** The sums of forwarded traffic since the accounting bundle started. Any thread may call. */
public interface TrafficAccounts {
    CompletableFuture<TrafficReport> report(Grouping by);
}
